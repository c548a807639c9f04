"""Lists in the order of a field."""

import random
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.definition.fields.number import NumberField
from engine.operations.errors import Invalid
from engine.operations.requests import ordering
from engine.operations.requests.searching import Filters, find_requests
from tests.live import Live

PROCESS = """
fields: {amount: {type: number}, amount2: {type: number}, pay: {type: number, visible_to: requester}}
states: {REVIEW: {kind: start, by: manager, outcomes: {APPROVED: {ends: complete}}}}
test_people: {requester: {manager: boss}, boss: {}, other: {manager: chief}, chief: {}}
"""
NUMBERS = st.decimals(-(10**20), 10**20, places=6) | st.integers(-120, 120).map(Decimal)


@settings(derandomize=True, database=None)
@given(NUMBERS, NUMBERS)
def test_the_terms_of_numbers_compare_as_the_numbers_do(one, other):
    first, second = (NumberField().search_terms(each) for each in (one, other))
    assert (first < second, first == second) == (one < other, one == other)


def pages(live, reader, sort, view="all"):
    cursor = None
    while True:
        page = find_requests(live.site, live[reader], view, Filters(sort=sort), cursor=cursor, limit=4)
        yield page
        if not (cursor := page.next):
            return


@pytest.mark.parametrize("sorted_whole", [1_000, 3], ids=["few", "by the index"])
def test_every_page_goes_on_in_order_with_blanks_last(any_site, monkeypatch, sorted_whole):
    monkeypatch.setattr(ordering, "SORTED_WHOLE", sorted_whole)
    live, chance, amounts = Live(any_site, PROCESS), random.Random(1), {}
    for _ in range(30):
        by, amount = chance.choice(["requester", "other"]), chance.choice([None, -10, "-2.5", 0, 9, 9, 10, 100, "9.05"])
        stored = live.start(by, data={"amount": amount, "amount2": 7})
        amounts |= {stored.id: amount and Decimal(amount)} if by == "requester" else {}
    rising = sorted((id_ for id_ in amounts if amounts[id_] is not None), key=lambda id_: (amounts[id_], id_))
    blank = sorted(amounts.keys() - rising, reverse=True)
    for view in ("all", "waiting"):
        for sort, expected in (("amount", rising), ("-AMOUNT", rising[::-1])):
            assert [item.id for page in pages(live, "boss", sort, view) for item in page.items] == expected + blank


@pytest.mark.parametrize("sorted_whole", [1_000, 3], ids=["few", "by the index"])
def test_a_hidden_value_sorts_as_a_blank_and_is_in_no_cursor(site, monkeypatch, sorted_whole):
    monkeypatch.setattr(ordering, "SORTED_WHOLE", sorted_whole)
    live = Live(site, PROCESS)
    ids = [live.start(data={"pay": pay}).id for pay in (5, 1, 9, None, 3, 7)]
    for sort in ("pay", "-pay"):
        found = list(pages(live, "boss", sort))
        assert ([item.id for page in found for item in page.items], found[0].next) == (ids[::-1], str(ids[2]))
    assert next(pages(live, "requester", "pay")).items[0].id == ids[1]


@pytest.mark.parametrize(("sort", "cursor"), [("a b", None), ("amount", "1:a\0"), ("amount", "x:y")])
def test_a_bad_order_or_cursor_is_refused(site, sort, cursor):
    with pytest.raises(Invalid):
        find_requests(site, Live(site, PROCESS)["boss"], "all", Filters(sort=sort), cursor=cursor)
