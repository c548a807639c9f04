"""The pages of requests are worded for their reader, and the API for nobody."""

import re

import pytest

from engine.operations.people.tokens import create_token
from engine.operations.requests import acting
from engine.run.commands import AddStakeholders

# The design's own words are Korean, so whatever is left in small letters is English or a person.
DESIGN = """
label: 구매
actions: {TWO: {label: 둘, by: "group:RED", count: 2}}
fields: {amount: {label: 금액, type: number}}
activities: {TELL: {type: email, to: requester}, CALL: {type: webhook, endpoint: SHOP}}
states:
  A: {label: 검토, kind: start, by: manager, outcomes: {APPROVED: {label: 승인, next: B}}}
  B: {label: 이사회, due_in: 1d, edit: amount, on_enter: [TELL, CALL],
      outcomes: {GO: {label: 동의, needs: TWO, next: C}}}
  C: {label: 끝, kind: complete}
"""
# People, and the German with which Babel joins a list and names a month.
NO_WORDS = {"requester", "boss", "admin", "other", "both", "Red", "und", "Jan"}


@pytest.fixture
def office(other_language, office_for, clock):
    return office_for(DESIGN)


def english_in(page):
    for unworded in page.select("time, pre, option, script, .canvas"):
        unworded.decompose()
    part = page.select_one("#figures") or page.main
    texts = [part.get_text(" ")]
    texts += [each[name] for name in ("aria-label", "placeholder") for each in part.select(f"[{name}]")]
    return set(re.findall(r"[A-Za-z]*[a-z]{2,}", " ".join(texts))) - NO_WORDS


def test_every_page_is_in_the_readers_language(office, other_language, clock):
    site, live = office.site, office.live
    done, waiting = (live.start(data={"amount": 1}) for _ in range(2))
    for stored in (done, waiting):
        clock.advance(hours=30)
        live.decide(stored, "boss", "APPROVED", note="예")
        acting.edit(site, live["r1"], stored.id, {"amount": 2})
        live.send(stored, AddStakeholders("admin", ("other",)))
        live.decide(stored, "r1", "GO")
    live.decide(done, "r2", "GO")
    pages = [f"/requests/{done.id}", f"/requests/{waiting.id}", "/requests", "/requests/new", "/requests/new/P"]
    pages += ["/requests?process=P&left=A&by=APPROVED&to=B", "/requests?q=none", "/processes/P/insights"]
    for name in ("requester", "r2", "admin"):
        left = {url: english_in(office[name].page(url, headers={"Accept-Language": other_language})) for url in pages}
        assert {url: found for url, found in left.items() if found} == {}


def test_the_api_refuses_in_english(office, other_language):
    token = create_token(office.site, office.live["boss"], "test")
    headers = {"Authorization": f"Bearer {token}", "Accept-Language": other_language}
    answer = office.visitor().get("/api/v1/requests/7", headers=headers)
    assert answer.json == {"code": "not_found", "message": "There is no request 7 that you may see."}
