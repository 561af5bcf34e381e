from hearth.net.client import Client
from hearth.store import Database


async def refresh_subscriptions(db: Database, client: Client) -> None:
    pass
