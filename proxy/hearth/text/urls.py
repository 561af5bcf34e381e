"""Web addresses: their site, the page that they name, and the parts that should not be stored."""

import ipaddress
import re
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from publicsuffixlist import PublicSuffixList

from hearth.errors import HearthError

MAX_URL_LENGTH = 8192

_LOCAL_ENDINGS = (".local", ".lan", ".internal", ".home.arpa", ".localhost")
_MAX_HOST_LENGTH = 253
_HOST = re.compile(r"[\w-]+(\.[\w-]+)*|[0-9a-f]*:[0-9a-f:.]+")
_PLAIN_ORIGIN = r"https?://((?:[a-z0-9-]{1,40}\.){1,5}[a-z]{1,40})"
_PLAIN_START = re.compile(_PLAIN_ORIGIN + r"(?:[/?#]|$)")
_PLAIN_ADDRESS = re.compile(_PLAIN_ORIGIN + r"(/[\w/.~(),:+-]{0,2000}|)", re.ASCII)
_ESCAPED_OR_WIDE = re.compile(r"(%[0-9a-fA-F]{2})+|[^\x21-\x7e]+")
_TRACKING = re.compile(
    r"utm_\w+|(fb|g|d|ms|y|tw|tt)clid|[gw]braid|srsltid|mc_[ce]id|igshid|_hs(enc|mi)|mkt_tok|_g[al]",
    re.IGNORECASE,
)
_SECRET_NAME = re.compile(
    r"(.*[_.-])?(\w*(token|secret|password)|pass(wd|code)|pwd|(api|access|auth)[_-]?key|jwt|otp"
    r"|auth|auth_?code|authori[sz]ation|signature|\w*sess(ion)?_?id|credentials?|nonce|saml\w+)",
    re.IGNORECASE,
)
# `state=ohio` and `code=E404` identify a page. Such fields count as secrets only when the value
# looks random, or on a sign-in page.
_DOUBTFUL_NAME = re.compile(r"(.*[_.-])?(code|state|key|pass|sid|sig|sess(ion)?|ticket)", re.I)
_NAMES_A_PAGE = re.compile(r"(.*[_-])?(id|uuid|isbn|doi)|v|h|list|page|title|commit|ur[il]", re.I)
_HOLDS_A_QUERY = re.compile(r"q|as_q|query|search(_query)?|text|p|wd|word", re.IGNORECASE)
_SIGN_IN = re.compile(
    r"[/._-](o?auth2?|authori[sz]e|callback|cb|log-?in|sign-?in|sso|reset|verify|confirm|activate"
    r"|invite|unsubscribe)(?![a-z])",
    re.IGNORECASE,
)
_HOLDS_A_SECRET = re.compile(r"^eyJ[\w.-]{20}|[?&#]\w{0,20}(token|secret|password|key)=", re.I)
_MAYBE_RANDOM = re.compile(r"(?=\D*\d)\S{16,}|\S{32,}")
_RANDOM = re.compile(r"(?=.*\d)(?=.*[A-Za-z])(?=.*[^\W_]{20})[\w=+/.~-]{32,}", re.ASCII)

_TWIN_LABELS = ("m", "mobile", "amp")
_MAYBE_A_TWIN = re.compile(r"youtu|amp|(?:^|\.)m(?:obile)?\.")
_YOUTUBE_VIDEO = re.compile(
    r"(?:youtu\.be/|youtube(?:-nocookie)?\.com/(?:(?:shorts|embed|live|v)/|watch\?(?:[^#]*?&)?v=))"
    r"(?!videoseries|live_stream)([\w-]{11})(?![\w-])",
    re.ASCII,
)
_AMP_CACHE = re.compile(
    r"https://(?:[\w-]+\.cdn\.ampproject\.org/[cv]|www\.google\.(?:com|(?:com?\.)?[a-z]{2})/amp)"
    r"/(?P<secure>s/)?(?=[\w-]+\.)"
)
_AMP_IN_PATH = re.compile(r"^/amp(?=/)|[/.]amp$|\.amp(?=\.html$)")
_ARTICLE = re.compile(r"-[^-]+-|\d{5}")  # a slug of three words, or a long number


class StoredAddress(NamedTuple):
    url: str  # without secrets
    key: str
    site: str


def stored_address(url: str) -> StoredAddress | None:
    """A page's address in the forms that the store knows it by; None unless it is http(s)."""
    if not (site := site_of(url)):
        return None
    url = without_secrets(url)
    return StoredAddress(url, page_key(url), site)


def host_of(url: str) -> str | None:
    """The host of a well-formed http(s) address, in lower-case ASCII; None for anything else."""
    if len(url) > MAX_URL_LENGTH or not url.isprintable() or url[:1] == " ":
        return None
    if plain := _PLAIN_START.match(url):  # a fast path for nearly every address
        return plain[1]
    try:
        parts = urlsplit(url)
        _ = parts.port  # raises for one that is no port
        host = parts.hostname or ""
        host = (host if host.isascii() else host.encode("idna").decode()).rstrip(".")
    except ValueError:
        return None
    # A browser reads a backslash as a slash, and would go to another host than this one.
    if parts.scheme not in ("http", "https") or "\\" in parts.netloc:
        return None
    return host if len(host) <= _MAX_HOST_LENGTH and _HOST.fullmatch(host) else None


def site_of(url: str) -> str:
    """The host name without `www.`; empty when the address is not http(s)."""
    return site_of_host(host_of(url) or "")


def site_of_host(host: str) -> str:
    while host.startswith("www.") and host.count(".") > 1:  # www.com is not all of .com
        host = host[4:]
    return host


def with_scheme(typed: str) -> str:
    """A typed address, with `https://` in front unless it has a scheme."""
    return typed if re.match("[^/?#]*://", typed) else f"https://{typed}"


def parse_site(text: str) -> str:
    """The site that a person means by a typed name or a pasted address."""
    text = text.strip().removeprefix("*.")
    if site := site_of(with_scheme(text)):
        return site
    raise HearthError(f"{text[:80]!r} is not a site; write it like example.org.")


def enclosing_sites(site: str) -> list[str]:
    """The site and each domain above it, nearest first: a rule for any of them covers it."""
    sites = [site]
    while site := site.partition(".")[2]:
        sites.append(site)
    return sites


def registrable_domain(site: str) -> str:
    """The domain that one owner registered: `bbc.co.uk` for `news.bbc.co.uk`.

    Hosts such as `ada.github.io` count as registered. An IP address, or a name that is itself a
    public suffix, is returned as it is.
    """
    return site if _is_ip_address(site) else _public_suffixes(True).privatesuffix(site) or site


def is_public_suffix(site: str, *, hosting_too: bool = True) -> bool:
    """Whether many owners have names below it: `com`, `co.uk`, or a host such as `github.io`."""
    return not _is_ip_address(site) and _public_suffixes(hosting_too).is_public(site)


@cache
def _public_suffixes(hosting_too: bool) -> PublicSuffixList:
    return PublicSuffixList(only_icann=not hosting_too)


def _is_ip_address(host: str) -> bool:
    return ":" in host or host.rpartition(".")[2][:1].isdigit()


def is_public_host(host: str) -> bool:
    if not _is_ip_address(host):
        return "." in host and not f".{host}".endswith(_LOCAL_ENDINGS)
    try:
        return ipaddress.ip_address(host).is_global
    except ValueError:  # such as 127.1 or 127.0xa
        return False


def is_public(url: str) -> bool:
    host = host_of(url)
    return host is not None and is_public_host(host)


def page_key(url: str) -> str:
    """One spelling for all the addresses of a page. For comparing only, never for linking.

    The mobile and AMP versions of a page, and the many addresses of a video, share their key.
    """
    url = without_amp_cache(url)
    key = literal_key(url)
    if not _MAYBE_A_TWIN.search(key):  # nearly every address
        return key
    site = site_of(url)
    desktop, rest = _desktop_site(site), key.removeprefix(site)
    if video := _YOUTUBE_VIDEO.match(desktop + rest):
        return f"youtube.com/watch?v={video[1]}"
    path, mark, query = _without_fields(rest, _asks_for_a_twin).partition("?")
    return f"{desktop}{_without_amp(path)}{mark}{query}"


def literal_key(url: str) -> str:
    """Like `page_key`, except that a page's twins (mobile, AMP) keep keys of their own."""
    if plain := _PLAIN_ADDRESS.fullmatch(url):  # a fast path for most addresses
        return site_of_host(plain[1]) + plain[2].rstrip("/")
    parts = urlsplit(without_tracking(url))
    port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    path = _ESCAPED_OR_WIDE.sub(_canonical_escape, parts.path).rstrip("/")
    query = _ESCAPED_OR_WIDE.sub(_canonical_escape, f"?{parts.query}") if parts.query else ""
    route = f"#{parts.fragment}" if parts.fragment.startswith(("/", "!")) else ""
    return f"{site_of(url)}{port}{path}{query}{route}"


def site_of_key(key: str) -> str:
    """The site that a page belongs to, whichever of its twins was visited."""
    return re.split("[:/?#]", key, maxsplit=1)[0]


def without_amp_cache(url: str) -> str:
    """The publisher's own address for a page in an AMP cache; any other address as it is."""
    if not (cached := _AMP_CACHE.match(url)):
        return url
    own = f"http{'s' if cached['secure'] else ''}://{url[cached.end() :]}"
    own = _without_fields(own, lambda name, _: name == "usqp" or name.startswith("amp_"))
    return own if host_of(own) else url


def _desktop_site(site: str) -> str:
    domain = registrable_domain(site)  # mobile.de and amp.dev are nobody's twins
    labels = site.removesuffix(domain).split(".")[:-1]
    return ".".join([*(label for label in labels if label not in _TWIN_LABELS), domain])


def _asks_for_a_twin(name: str, value: str) -> bool:
    return f"{name}={value}".lower() in ("amp=", "amp=1", "amp=true", "outputtype=amp")


def _without_amp(path: str) -> str:
    """Only an article has an AMP twin; `/wiki/amp` and `/guitars/amp` are pages of their own."""
    plain = _AMP_IN_PATH.sub("", path, count=1)
    return plain if _ARTICLE.search(plain.rpartition("/")[2]) else path


def without_tracking(url: str) -> str:
    """Drop well-known tracking parameters, and leave every other byte as it is."""
    return _without_fields(url, lambda name, _: bool(_TRACKING.fullmatch(name)))


def without_secrets(url: str) -> str:
    """Drop credentials, token-like parameters and tracking, for an address that will be stored."""
    address, _, fragment = url.partition("#")
    address = re.sub(r"^(\w+://)[^/?]*@", r"\1", address)
    address = re.sub(r";jsessionid=[^?]*", "", address, flags=re.IGNORECASE)
    is_route = fragment.startswith(("/", "!")) and "=" not in fragment.partition("?")[0]
    kept = [address, fragment] if is_route else [address]
    return "#".join(_without_secret_fields(without_tracking(part)) for part in kept)


def _without_secret_fields(address: str) -> str:
    base, _, query = address.partition("?")
    if not query:
        return address
    names = {field.partition("=")[0] for field in query.split("&")}
    signing_in = bool(_SIGN_IN.search(base)) or names >= {"code", "state"}  # OAuth's answer
    return _without_fields(address, partial(_is_secret, signing_in=signing_in))


def _is_secret(name: str, value: str, *, signing_in: bool) -> bool:
    name, value = unquote(name)[-64:], unquote(value)
    if _HOLDS_A_QUERY.fullmatch(name) and not signing_in:
        return False
    if _SECRET_NAME.fullmatch(name) or _HOLDS_A_SECRET.search(value):
        return True
    if _DOUBTFUL_NAME.fullmatch(name):
        return signing_in or bool(_MAYBE_RANDOM.fullmatch(value))
    if signing_in:
        return bool(_MAYBE_RANDOM.fullmatch(value))
    return not _NAMES_A_PAGE.fullmatch(name) and bool(_RANDOM.fullmatch(value))


def _without_fields(url: str, unwanted: Callable[[str, str], bool]) -> str:
    address, hash_sign, fragment = url.partition("#")
    base, _, query = address.partition("?")
    fields = query.split("&") if query else []
    kept = [field for field in fields if not unwanted(*field.partition("=")[::2])]
    if len(kept) == len(fields):
        return url
    return f"{base}{'?' if kept else ''}{'&'.join(kept)}{hash_sign}{fragment}"


def _canonical_escape(match: re.Match[str]) -> str:
    return quote(unquote(match[0], errors="surrogateescape"), "()'!*,:@", errors="surrogateescape")
