from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hearth.uih.hierarchy import build_hierarchy


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("jaguar", "en"),
        ("monte carlo", "en"),
        ("kyrgyzstanzaa hiking trail", "en"),
        ("os.path.join — Python 3.13 documentation", "en"),
        ("404", "en"),
        ("github", "en"),
        ("pandas merge dataframes", "en"),
        ("stuhl kaufen", "de"),
        ("BLUT IM STUHL", "de"),
        ("Comment préparer une tarte aux pommes", "fr"),
        ("как лечить простуду", "ru"),
        ("सिरदर्द का इलाज", "hi"),
        ("東京のおすすめラーメン店", "ja"),
    ],
)
def test_titles_and_queries(encoder, text, language):
    assert encoder.language_of(text) == language


@pytest.mark.parametrize(
    ("result", "is_english"),
    [("An interview with Ana Precio of Jaguar", True), ("Cuál es el precio de este coche", False)],
)
def test_a_rare_word_is_english_if_an_english_result_uses_it(encoder, result, is_english):
    results = ["The jaguar is a large cat", "How the jaguar hunts", result]
    assert encoder.languages.is_english_search("jaguar precio", results) == is_english


@given(st.text(st.characters()))
def test_any_text_gets_a_code(encoder, text):
    assert encoder.language_of(text).isalpha()


def test_function_words_of_another_language_are_no_interest(encoder):
    titles = [
        f"Wandern mit dem Hund und die {what} für Kinder" for what in ("Tour", "Karte", "Rast")
    ]
    read = [SimpleNamespace(id=n, title=title, text="") for n, title in enumerate(titles)]
    spelt = " ".join(build_hierarchy(read, encoder.language_of).spelling.values()).split()
    assert set(spelt) == {"wandern", "hund", "kinder"}
