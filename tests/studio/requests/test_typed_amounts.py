"""Amounts as people type and read them."""

import pytest

from tests.engine.harness import one_state
from tests.studio.requests.office import words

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


@pytest.mark.parametrize(
    ("unit", "typed", "foreign", "shown"),
    [
        ("원", "₩1,200", "¥1,200", "1,200원"),
        ("KRW", "1,200원", "1,200円", "1,200 KRW"),
        ("円", "￥1,200", "$1,200", "1,200円"),
        ('"%"', "1,200%", "₩1,200", "1,200%"),
    ],
)
def test_a_unit_is_read_and_written_as_its_users_write_it(office_for, unit, typed, foreign, shown):
    office = office_for(DESIGN.replace("unit: h", f"unit: {unit}"))
    assert problem_with(office, typed, "ko") is None
    assert problem_with(office, foreign, "ko")
    assert shown in words(office.page("requester", office.live.start(data={"hours": 1200})), "#details")


def test_an_amount_is_found_with_its_currency(office_for):
    live = office_for(DESIGN).live
    stored, _ = (live.start(data={"hours": each}) for each in (1_250_000, 7))
    for text in ("1,250,000원", "1250000円", "₩1,250,000"):
        assert live.found("requester", text=text) == [stored.id]
