import pytest
from hypothesis import given
from hypothesis import strategies as st


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("jaguar", "en"),
        ("monte carlo", "en"),
        ("kyrgyzstanzaa hiking trail", "en"),
        ("os.path.join — Python 3.13 documentation", "en"),
        ("404", "en"),
        ("stuhl kaufen", "de"),
        ("BLUT IM STUHL", "de"),
        ("Comment préparer une tarte aux pommes", "fr"),
        ("как лечить простуду", "ru"),
        ("東京のおすすめラーメン店", "ja"),
    ],
)
def test_titles_and_queries(encoder, text, language):
    assert encoder.language_of(text) == language


@given(st.text(st.characters()))
def test_any_text_gets_a_code(encoder, text):
    assert encoder.language_of(text).isalpha()
