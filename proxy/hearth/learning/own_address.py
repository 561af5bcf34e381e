"""Hearth's pages at its public address are treated like the same pages on 127.0.0.1.

Otherwise a browser's history would bring them in as a site that the user reads, with every search
in their titles, private ones too.
"""

from msgspec.structs import replace

from hearth.visit import Visit


def local_url(url: str, public_origin: str | None) -> str:
    if public_origin and url.startswith(f"{public_origin}/"):
        return f"http://127.0.0.1{url.removeprefix(public_origin)}"
    return url


def local_visit(visit: Visit, public_origin: str | None) -> Visit:
    referrer = visit.referrer and local_url(visit.referrer, public_origin)
    return replace(visit, url=local_url(visit.url, public_origin), referrer=referrer)
