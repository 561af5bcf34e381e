"""What an address is: its site, the page it names, and the parts that should not be kept."""

import ipaddress
import re
from collections.abc import Callable
from urllib.parse import quote, unquote, urlsplit

from hearth.errors import HearthError

MAX_URL_LENGTH = 8192

_LOCAL_ENDINGS = (".local", ".lan", ".internal", ".home.arpa", ".localhost")
_HOST = re.compile(r"[\w-]+(\.[\w-]+)*|[0-9a-f:.]+")
_TRACKING = re.compile(
    r"utm_\w+|(fb|g|d|ms|y|tw|tt)clid|[gw]braid|srsltid|mc_[ce]id|igshid|_hs(enc|mi)|mkt_tok|_g[al]",
    re.IGNORECASE,
)
_SECRET_NAME = re.compile(
    r"(.*[_.-])?(\w*token|\w*secret|pass(word|wd|code)?|pwd|(api)?key|auth\w*|sig(nature)?|jwt|otp"
    r"|\w*sess(ion)?_?(id)?|sid|credentials?|code|state|nonce|ticket|saml\w+)",
    re.IGNORECASE,
)
_SECRET_VALUE = re.compile(r"eyJ[\w.-]{20,}|(?=.*\d)(?=.*[A-Za-z])(?=.*[^\W_]{20})[\w=+/.~-]{32,}")


def host_of(url: str) -> str | None:
    """The host of a well-formed http(s) address, in lower-case ASCII; None for anything else."""
    if len(url) > MAX_URL_LENGTH or not url.isprintable() or url[:1] == " ":
        return None
    try:
        parts = urlsplit(url)
        _ = parts.port  # raises for one that is no port
        host = (parts.hostname or "").rstrip(".")
        host = host if host.isascii() else host.encode("idna").decode()
    except ValueError:
        return None
    # A browser reads a backslash as a slash, and would go to another host than this one.
    if parts.scheme not in ("http", "https") or "\\" in parts.netloc:
        return None
    return host if _HOST.fullmatch(host) else None


def site_of(url: str) -> str:
    """The host name without `www.`; empty when the address is not http(s)."""
    return (host_of(url) or "").removeprefix("www.")


def parse_site(text: str) -> str:
    """The site that a person means by a typed name or a pasted address."""
    text = text.strip().removeprefix("*.")
    if site := site_of(text if "://" in text else f"https://{text}"):
        return site
    raise HearthError(f"{text[:80]!r} is not a site; write it like example.org.")


def enclosing_sites(site: str) -> list[str]:
    """The site and each domain above it, nearest first: a rule for any of them covers it."""
    labels = site.split(".")
    return [".".join(labels[start:]) for start in range(len(labels))]


def is_public_host(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:
        numeric = host.rpartition(".")[2].removeprefix("0x")[:1].isdigit()  # such as 127.1
        return "." in host and not numeric and not f".{host}".endswith(_LOCAL_ENDINGS)


def is_public(url: str) -> bool:
    host = host_of(url)
    return host is not None and is_public_host(host)


def page_key(url: str) -> str:
    """One spelling for all the addresses of a page. For comparing only, never for linking."""
    parts = urlsplit(without_tracking(url))
    port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    path = re.sub(r"(%[0-9a-fA-F]{2})+|[^\x21-\x7e]+", _canonical_escape, parts.path).rstrip("/")
    query = f"?{parts.query}" if parts.query else ""
    route = f"#{parts.fragment}" if parts.fragment.startswith(("/", "!")) else ""
    return f"{site_of(url)}{port}{path}{query}{route}"


def without_tracking(url: str) -> str:
    """Drop well-known tracking parameters, and leave every other byte as it is."""
    return _without_fields(url, lambda name, _: bool(_TRACKING.fullmatch(name)))


def without_secrets(url: str) -> str:
    """Drop credentials, token-like parameters and tracking, for an address that will be stored."""
    address, _, fragment = url.partition("#")
    address = re.sub(r"^(\w+://)[^/?]*@", r"\1", address)
    address = re.sub(r";jsessionid=[^?]*", "", address, flags=re.IGNORECASE)
    address = _without_fields(without_tracking(address), _is_secret)
    is_route = fragment.startswith(("/", "!")) and "=" not in fragment
    return f"{address}#{fragment}" if is_route else address


def _is_secret(name: str, value: str) -> bool:
    return bool(_SECRET_NAME.fullmatch(name[-64:]) or _SECRET_VALUE.fullmatch(unquote(value)))


def _without_fields(url: str, unwanted: Callable[[str, str], bool]) -> str:
    address, hash_sign, fragment = url.partition("#")
    base, _, query = address.partition("?")
    fields = query.split("&") if query else []
    kept = [field for field in fields if not unwanted(*field.partition("=")[::2])]
    if len(kept) == len(fields):
        return url
    return f"{base}{'?' if kept else ''}{'&'.join(kept)}{hash_sign}{fragment}"


def _canonical_escape(match: re.Match[str]) -> str:
    return quote(unquote(match[0], errors="surrogateescape"), "()'!*,", errors="surrogateescape")
