from tests.engine.checks.designs import codes, one_state


def test_a_country_whose_regions_differ_asks_for_one():
    assert codes(one_state(rest="calendar: {country: DE}")) == [("calendar_gap", "")]
    assert codes(one_state(rest="calendar: {country: DE, region: BY}")) == []
    assert codes(one_state(rest="calendar: {country: JP}")) == []
