import pytest

from engine.run.request import Request


@pytest.mark.parametrize(
    ("reference", "title", "whole"),
    [
        ("", "Chairs", "Chairs"),
        ("EXP-1", "Chairs (EXP-1)", "Chairs (EXP-1)"),
        ("EXP-1", "Like EXP-12", "EXP-1 Like EXP-12"),
        ("1", "100 chairs", "1 100 chairs"),
    ],
)
def test_a_full_title_has_the_reference_once(reference, title, whole):
    assert Request("ana", title, "A", reference=reference).full_title == whole
