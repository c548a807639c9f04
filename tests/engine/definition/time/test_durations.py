import pytest

from engine.definition.time.durations import read_duration


@pytest.mark.parametrize("text", ["3", "-1d", "1w", "1 month", "4000d", "1e3h", ""])
def test_what_is_no_duration_is_refused(text):
    with pytest.raises(ValueError, match="duration"):
        read_duration(text)


def test_an_input_methods_wide_digits_are_digits():
    assert read_duration("\uff11\uff0e\uff15d") == read_duration("1.5d")
