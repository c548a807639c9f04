import pytest

from engine.messages import list_of


@pytest.mark.parametrize(
    ("words", "most", "joined"),
    [
        ("", None, ""),
        ("A", None, "A"),
        ("ABC", None, "A, B and C"),
        ("AB", 2, "A and B"),
        ("ABCD", 2, "A, B and 2 more"),
    ],
)
def test_words_are_joined_and_those_beyond_the_limit_counted(words, most, joined):
    assert list_of(words, most=most) == joined
