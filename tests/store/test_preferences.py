from hearth.store.preferences import Preference, PreferenceMap


def test_a_shelf_is_replaced_without_touching_its_neighbours(profile):
    db, entries, other = profile.db, PreferenceMap("a", str), PreferenceMap("a b", str)
    plain = Preference("a", int, 0)
    plain.set(db, 1)
    other.put(db, {"x": "kept"})
    entries.put(db, {"old": "gone"})
    entries.replace(db, {"例": 'two\x00"', "1": "one"})
    assert entries.values(db) == ["one", 'two\x00"']
    assert (entries.get(db, "1"), entries.get(db, "old"), entries.count(db)) == ("one", None, 2)
    assert (plain.get(db), other.values(db)) == (1, ["kept"])
