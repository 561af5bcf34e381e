"""Sites that are never recorded. An entry covers its subdomains."""

from hearth.errors import HearthError
from hearth.store.database import Database
from hearth.store.preferences import Preference
from hearth.store.sites import require_site
from hearth.text.urls import enclosing_sites, parse_site

_WEBMAIL = """mail.google.com outlook.live.com outlook.office.com outlook.office365.com
    outlook.cloud.microsoft mail.yahoo.com mail.proton.me app.tuta.com app.fastmail.com app.hey.com
    icloud.com mail.aol.com mail.zoho.com mail.yandex.ru e.mail.ru navigator.gmx.net
    navigator.web.de web.whatsapp.com web.telegram.org messenger.com app.slack.com discord.com
    teams.microsoft.com"""
_BANKING = """bank paypal.com venmo.com wise.com revolut.com n26.com monzo.com chase.com
    bankofamerica.com wellsfargo.com citi.com capitalone.com usbank.com pnc.com ally.com
    americanexpress.com discover.com schwab.com fidelity.com vanguard.com td.com rbc.com
    scotiabank.com hsbc.com hsbc.co.uk barclays.co.uk lloydsbank.co.uk natwest.com santander.co.uk
    nationwide.co.uk ing.nl ing.de dkb.de commerzbank.de deutsche-bank.de credit-agricole.fr
    commbank.com.au anz.com coinbase.com"""
_DOCUMENTS = """docs.google.com drive.google.com calendar.google.com keep.google.com
    onedrive.live.com officeapps.live.com sharepoint.com dropbox.com app.box.com notion.so
    evernote.com airtable.com figma.com overleaf.com drive.proton.me"""
_SIGN_IN = """accounts.google.com login.microsoftonline.com login.live.com account.apple.com
    okta.com 1password.com vault.bitwarden.com"""

SKIP_LIST = Preference(
    "skip list", frozenset[str], frozenset(f"{_WEBMAIL} {_BANKING} {_DOCUMENTS} {_SIGN_IN}".split())
)


def read(db: Database) -> list[str]:
    return sorted(SKIP_LIST.get(db))


def add(db: Database, typed: str) -> str:
    """Stop recording a site. What was recorded earlier stays until it is forgotten."""
    if (site := parse_site(typed)) not in SKIP_LIST.default:  # which holds the ending `bank`
        require_site(db, typed)
    SKIP_LIST.update(db, lambda sites: sites | {site})
    return site


def remove(db: Database, typed: str) -> str:
    site = parse_site(typed)

    def without_site(sites: frozenset[str]) -> frozenset[str]:
        nearest = next((entry for entry in enclosing_sites(site) if entry in sites), site)
        if nearest != site:
            raise HearthError(f"{site} is skipped as a part of {nearest}; remove that instead.")
        return sites - {site}

    SKIP_LIST.update(db, without_site)
    return site
