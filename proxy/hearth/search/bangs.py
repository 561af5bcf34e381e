from hearth.store import Database


def redirect_for(db: Database, text: str) -> str | None:
    return None
