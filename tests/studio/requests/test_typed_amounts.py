"""Amounts as people type and read them."""

import pytest

from tests.engine.harness import one_state

FORM = """
fields:
  hours: {type: number, unit: h}
  costs: {type: table, columns: {price: {type: number}}}
  total: {type: number, computed: {sum: costs.price}}
"""
DESIGN = one_state("GO: {next: END}", FORM)


def problem_with(office, typed, language):
    answer = office["requester"].post(
        "/requests/new/P/live", data={"data-hours": typed}, headers={"Accept-Language": language}
    )
    return answer.json["fields"]["hours"].get("problem")


def test_an_amount_may_be_typed_with_its_unit_and_a_problem_is_told_in_the_readers_language(office_for):
    office = office_for(DESIGN)
    assert problem_with(office, "1,200 h", "en") is None
    assert "is not a number" in problem_with(office, "1h30", "en")
    assert "숫자" in problem_with(office, "1h30", "ko")


@pytest.mark.parametrize(("data", "is_shown"), [({"hours": 1}, False), ({"costs": [{"price": 0}]}, True)])
def test_a_sum_of_no_rows_is_left_out_of_the_details(office_for, data, is_shown):
    office = office_for(DESIGN)
    stored = office.live.start(data=data)
    terms = [each.get_text(strip=True) for each in office["requester"].page(f"/requests/{stored.id}").select("dt")]
    assert ("Total" in terms) == is_shown
