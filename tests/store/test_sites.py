import pytest

from hearth.actions.rules import SiteEdit, edit_site
from hearth.errors import HearthError
from hearth.store import rules, skiplist


@pytest.mark.parametrize("typed", ["youtube", "intranet", "com", "co.uk", "https://co.uk/"])
def test_what_is_no_site_gets_no_rule_and_is_not_skipped(profile, typed):
    with pytest.raises(HearthError, match="like example"):
        edit_site(profile.db, SiteEdit(typed, "block"))
    with pytest.raises(HearthError, match="like example"):
        skiplist.add(profile.db, typed)
    assert rules.read(profile.db) == {}


@pytest.mark.parametrize(
    "typed", ["bbc.co.uk", "gov.uk", "www.police.uk", "blogspot.com", "192.0.2.7"]
)
def test_sites_and_hosting_services_get_rules(profile, typed):
    site = edit_site(profile.db, SiteEdit(typed, "block")).now.site
    assert edit_site(profile.db, SiteEdit(site, "lower")).now.rule == "lower"


def test_an_old_rule_for_no_site_can_be_removed(profile):
    rules.write(profile.db, "youtube", "block")
    edit_site(profile.db, SiteEdit("youtube", "normal"))
    assert rules.read(profile.db) == {}
