import asyncio
from types import SimpleNamespace

from hearth.errors import HearthError
from hearth.search.thumbnails import Thumbnails


class ImageHosts:
    """Stands in for the outside: each address says how it answers."""

    def __init__(self):
        self.asked = []

    async def fetch_public(self, url, limit):
        self.asked.append(url)
        await asyncio.sleep(0)
        if "down" in url:
            raise HearthError("Unreachable.")
        return SimpleNamespace(status=200, content_type=f"image/{url.rpartition('.')[2]}")


async def test_asking_for_one_fetches_the_whole_set_once_in_the_engines_order():
    addresses = tuple(f"https://img.example/{number}.png" for number in range(20))
    thumbnails, hosts = Thumbnails(), ImageHosts()
    for wanted in reversed(addresses):
        assert await thumbnails.one_of(addresses, wanted, hosts)
    assert hosts.asked == list(addresses)


async def test_what_is_not_a_plain_picture_is_dropped():
    addresses = "https://a.example/x.svg+xml", "https://down.example/x.png"
    thumbnails, hosts = Thumbnails(), ImageHosts()
    assert [await thumbnails.one_of(addresses, one, hosts) for one in addresses] == [None, None]
