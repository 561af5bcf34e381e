"""Where a request may go."""

from hearth.net.messages import NetworkError, private_address
from hearth.text.urls import host_of, is_public_host


def require_encrypted(url: str, socks: str | None) -> None:
    """Allow plain HTTP only inside the user's own network, or inside Tor."""
    host = host_of(url)
    if host is None:
        raise NetworkError("The address is not a valid http(s) one.")
    if host.endswith(".onion"):
        if not socks:  # even looking the name up would tell the resolver
            raise NetworkError("An .onion address needs Tor; set network.socks in config.toml.")
    elif is_public_host(host) and not url.lower().startswith("https:"):
        raise NetworkError("An address outside your own network must start with https://.")


def require_public(url: str) -> None:
    """Judge the address as it is written; `PublicResolver` judges where its name leads."""
    if not is_public_host(host_of(url) or ""):
        raise private_address()
