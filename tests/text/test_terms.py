import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.text.terms import fold, has_phrase, index_terms, terms, tidy, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("C++ & F#, snake_case!", ["c++", "f#", "snake", "case"]),
        ("Crème BRÛLÉE Straße", ["creme", "brulee", "strasse"]),
        ("ＰＹＴＨＯＮ３ ﬁle", ["python3", "file"]),
        ("hy\u00adphen", ["hyphen"]),
        ("ЖЕЛЕ\u0301ЗО мой", ["железо", "мой"]),
        ("Ελλάδα", ["ελλαδα"]),
        ("हिन्दी भाषा।", ["हिन्दी", "भाषा"]),
        ("مَدْرَسَة", ["مدرسة"]),
        ("שָׁלוֹם", ["שלום"]),
        ("한국어 사전", ["한국어", "사전"]),
        ("東京タワー", ["東京", "京タ", "タワ", "ワー"]),
        ("iPhone手机 猫", ["iphone", "手机", "猫"]),
        ("パン・ピザ 人々", ["パン", "ピザ", "人々"]),
        ("… 🙂", []),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


def test_terms_are_stems_without_function_words():
    assert terms("The cats of AI research are running") == ["cat", "ai", "research", "run"]


@pytest.mark.parametrize(
    ("text", "phrase", "found"),
    [
        ("top 10 tents", "top 10", True),
        ("top 100 tents", "top 10", False),
        ("laptop 10", "top 10", False),
        ("said the ai.", "ai", True),
        ("x[ad]y", "[ad]", True),
        ("железо", "лез", False),
        ("今日のまとめです", "まとめ", True),
        ("最新ai情報", "ai", True),
    ],
)
def test_a_phrase_never_cuts_a_word(text, phrase, found):
    assert has_phrase(text, phrase) == found


@given(st.text())
def test_words_do_not_depend_on_how_the_text_is_composed(text):
    assert words(unicodedata.normalize("NFD", text)) == words(unicodedata.normalize("NFC", text))


@given(st.text())
def test_a_word_is_one_piece_of_the_folded_text(text):
    assert all(word.split() == [word] and word in fold(text) for word in words(text))


@given(st.text(st.characters(exclude_categories=[])))
def test_tidy_text_is_one_line_that_a_terminal_will_not_obey(text):
    line = tidy(text)
    assert not {"Cc", "Cs", "Zl", "Zp"} & set(map(unicodedata.category, line))
    assert tidy(line) == line


def test_stop_words_and_stems_follow_the_language():
    assert terms("Die Häuser und die Kinder", "de") == terms("Haus Kind", "de") == ["haus", "kind"]
    assert terms("книги о кошках", "ru") == terms("книга кошка", "ru")
    assert terms("die hard") == ["die", "hard"]
    assert terms("running 猫", "ja") == terms("running 猫")


def test_the_index_holds_a_page_under_both_readings():
    text = "Wandern mit Kindern"
    assert {*terms(text), *terms(text, "de")} == set(index_terms(text, "de"))
    assert index_terms(text, "en") == terms(text)


@given(st.text(st.characters(codec="ascii")))
def test_the_quick_way_to_words_agrees_with_the_general_one(text):
    assert words(text) == words(f"{text} é")[:-1]
