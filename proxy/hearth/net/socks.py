"""Whether a SOCKS proxy is there, found out without asking it for any host."""

import socket
from urllib.parse import urlsplit

from hearth.net.messages import NetworkError

_SECONDS = 5
_NO_LOGIN, _PASSWORD = 0, 2


def greet(socks: str) -> None:
    """Exchange SOCKS5's opening messages and hang up. Blocks, so call it off the event loop."""
    try:
        parts = urlsplit(socks)
        methods = [_NO_LOGIN, _PASSWORD] if parts.username else [_NO_LOGIN]
        with socket.create_connection((parts.hostname, parts.port or 0), _SECONDS) as connection:
            connection.sendall(bytes([5, len(methods), *methods]))
            with connection.makefile("rb") as replies:
                answer = replies.read(2)
    except (OSError, ValueError):
        raise NetworkError(
            "The SOCKS proxy does not answer, so no search goes out; start it, or unset it."
        ) from None
    if answer not in [bytes([5, method]) for method in methods]:
        raise NetworkError("The proxy does not speak SOCKS5, or it wants a name and password.")
