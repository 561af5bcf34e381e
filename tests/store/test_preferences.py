from hearth.store.preferences import Preference, PreferenceMap


def test_a_shelf_is_replaced_without_touching_its_neighbours(profile):
    db, shelf, other = profile.db, PreferenceMap("a", str), PreferenceMap("a b", str)
    plain = Preference("a", int, 0)
    plain.set(db, 1)
    other.put(db, {"x": "kept"})
    shelf.put(db, {"old": "gone"})
    shelf.replace(db, {"例": 'two\x00"', "1": "one"})
    assert shelf.values(db) == ["one", 'two\x00"']
    assert (shelf.get(db, "1"), shelf.get(db, "old"), shelf.count(db)) == ("one", None, 2)
    assert (plain.get(db), other.values(db)) == (1, ["kept"])
