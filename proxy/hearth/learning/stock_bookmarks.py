"""The bookmarks that come with a browser, which say nothing about the person who has them."""

import re

# Each is matched against an address without its scheme, `www.`, query and final slash.
_STOCK_ADDRESSES = (
    # Firefox, in any language and of any age
    r"support\.mozilla\.org(/[\w-]+)?/(products/firefox|kb/customize-firefox[\w-]*)",
    r"(\w+\.)?mozilla\.(org|com)(/[\w-]+)?/(about|contribute|firefox(/\w+)?)",
    # Firefox as Ubuntu, Debian and Fedora ship it
    r"(wiki\.)?ubuntu(linux)?\.(com|org)(/wiki/FrontPage)?|debian\.org",
    r"answers\.launchpad\.net/ubuntu/\+addquestion",
    r"(\w+\.)?(fedoraproject|getfedora|fedoramagazine|fedoraforum)\.org(/wiki(/Join)?)?",
    r"(reddit\.com/r|twitter\.com|discordapp\.com/invite|diasp\.org/u)/fedora|riot\.im/app",
    r"facebook\.com/TheFedoraProject|telegram\.me/fedoranews|developer\.jboss\.org/welcome",
    r"(redhat|opensource)\.com",
    r"(openshift|theopensourceway|librivox|openclipart|freesound|creativecommons)\.org",
    # Safari's favourites
    r"(apple|icloud|yahoo|bing|google|facebook|twitter|linkedin|weather|yelp|tripadvisor)\.com",
    r"wikipedia\.org",
    # Vivaldi's Speed Dial, and the favourites that Edge took over from Internet Explorer
    r"vivaldi\.com/bk/[\w-]+|go\.microsoft\.com/fwlink(/p)?",
)
_STOCK = re.compile(
    rf"https?://(www\.)?({'|'.join(_STOCK_ADDRESSES)})/?([?#].*)?", re.IGNORECASE | re.DOTALL
)


def is_stock_bookmark(url: str) -> bool:
    return bool(_STOCK.fullmatch(url))
