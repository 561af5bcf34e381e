from hearth.profile import Profile


def expire(profile: Profile) -> None:
    pass
