from datetime import timedelta
from random import Random

import pytest
import yaml
from bs4 import BeautifulSoup

from engine.operations.people.tokens import create_token
from engine.operations.what_if import simulating
from tests.live import Live

PAGE = "/processes/P/what-if"
PROCESS = """
groups: {FINANCE: {}}
test_people: {ann: {groups: FINANCE}, bob: {groups: FINANCE}}
fields: {amount: {type: number}}
states:
  REVIEW:
    kind: start
    due_in: 1bd
    outcomes:
      APPROVED: {by: group:FINANCE, next: [{to: SIGN, when: {amount: {gt: 500}}}, {to: DONE, otherwise: true}]}
      REJECTED: {by: group:FINANCE, ends: denied}
  SIGN: {outcomes: {SIGNED: {by: admins, next: DONE}}}
  DONE: {kind: complete}
"""


@pytest.fixture
def admin(signed_in, site):
    client = signed_in("admin")
    client.live = Live(site, PROCESS)
    return client


def inputs(page):
    form = page.select_one("#plans")
    chosen = {each["name"]: each.select_one("[selected]")["value"] for each in form.select("select")}
    typed = {each["name"]: each.get("value", each.text.strip()) for each in form.select("input, textarea")}
    return chosen | typed


def sent(client, changes, status=200):
    answer = client.post(PAGE, data=inputs(client.page(PAGE)) | {"a.days": "20", "a.runs": "2"} | changes)
    assert answer.status_code == status, answer.text
    return answer


def figures(page, row):
    return [each.text for each in page.select_one("#results").find("th", string=row).parent.select("strong")]


def test_history_fills_the_plan_and_its_time_to_close_lies_within_the_range(admin, site, clock, signed_in):
    random, live, first = Random(1), admin.live, clock.now
    for number in range(40):
        clock.now = first + timedelta(days=7 * (number // 10) + number % 10 // 2, hours=1 + number % 2 * 3)
        stored = live.start(data={"amount": 900 if number % 4 == 0 else 40})
        clock.now += timedelta(minutes=random.uniform(40, 80))
        live.decide(stored, random.choice(["ann", "bob"]), "REJECTED" if number % 10 == 1 else "APPROVED")
        if number % 4 == 0:
            clock.now += timedelta(minutes=30)
            live.decide(stored, "admin", "SIGNED")
    shown = inputs(admin.page(PAGE))
    assert (shown["a.people.FINANCE"], shown["a.states.REVIEW.outcomes.REJECTED"]) == ("2", "10")
    assert shown["a.fields.amount"].splitlines() == ["40: 75", "900: 25"]
    token = {"Authorization": f"Bearer {create_token(site, admin.actor, 'test')}"}
    filled = admin.get("/api/v1/processes/P/plan", headers=token).json
    found = admin.post("/api/v1/processes/P/simulation", json={"plan": filled["plan"]}, headers=token).json
    low, high = found["ranges"]["median_hours_to_close"]
    assert low <= filled["median_hours_to_close"] <= high < 2 * low
    refused = admin.post("/api/v1/processes/P/simulation", json={"plan": {"arrivals_per_day": -1}}, headers=token)
    assert refused.json["message"].startswith("arrivals_per_day: “-1” is not a number")
    assert "There is no history" in signed_in("stranger").page(PAGE).text


def test_a_changed_draft_stands_beside_what_is_published_but_only_for_its_owners(admin, signed_in):
    admin.live.draft(PROCESS.replace("SIGNED: {by: admins", "SIGNED: {by: group:FINANCE"))
    page = BeautifulSoup(sent(admin, {"a.fields.amount": "900", "a.people.FINANCE": "2"}).text, "html.parser")
    published, draft = (int(each.rstrip("%")) for each in figures(page, "Finance"))
    assert published < 20 < draft
    stranger = signed_in("stranger")
    assert stranger.post(PAGE, data=inputs(stranger.page(PAGE)) | {"b": "draft"}).status_code == 404


def test_a_wrong_setting_is_told_beside_it_and_nothing_is_lost(admin):
    wrong = {"b.states.REVIEW.work": "soon", "a.people.FINANCE": "many", "b.days": "7"}
    page = BeautifulSoup(sent(admin, wrong, 422).text, "html.parser")
    assert {each["name"] for each in page.select("[aria-invalid]")} == {"b.states.REVIEW.work", "a.people.FINANCE"}
    assert wrong.items() <= inputs(page).items()


def test_the_second_plan_downloads_whole(admin):
    plan = yaml.safe_load(sent(admin, {"b.people.FINANCE": "4", "download": "b"}).text)
    assert (plan["people"], plan["days"], plan["states"]["REVIEW"]["work"]) == ({"FINANCE": 4}, 20, "15m")


def test_two_plans_are_compared_in_a_browser_even_when_that_takes_long(admin, browse, monkeypatch):
    monkeypatch.setattr(simulating, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(simulating.running, "PATIENCE_SECONDS", 0)
    visitor = browse("admin")
    page = visitor.page
    visitor.go(PAGE)
    page.get_by_label("Plan A, Requests, Arrivals").fill("40")
    page.get_by_label("Plan A, Requests, Working days").fill("20")
    page.get_by_label("Plan B, People in each group, Finance").fill("2")
    page.keyboard.press("Enter")
    page.get_by_text("Plan A: The queue at Review never stops growing").wait_for()
    assert figures(BeautifulSoup(page.content(), "html.parser"), "Finance")[0] in ("99%", "100%")
    assert "Plan B: The queue" not in page.content()


def test_an_input_methods_wide_digits_are_digits(admin):
    sent(admin, {"a.arrivals_per_day": "\uff12", "a.days": "\uff15"})
