from hearth.profile import Profile


def follow_browsers(profile: Profile) -> None:
    pass
