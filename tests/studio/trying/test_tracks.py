"""Dry runs of processes with tracks, and of a piece."""

from engine.operations.designs.processes import open_process
from studio.deciding.preview import preview_form
from tests.studio.forms import html_of
from tests.studio.requests.office import words
from tests.studio.trying.runs import act, timeline_of

KEY = "ONBOARDING"
STARTER = {"data-position": "analyst", "data-first_day": "2024-01-22", "data-remote": "true", "data-salary": "50000"}


def decide(owner, name, outcome, key=KEY):
    response = act(owner, key, data={"outcome": outcome}, **{"as": name})
    assert response.status_code == 200
    return html_of(response)


def test_a_tester_acts_and_waits_in_any_track_and_saves_it(site, owner, import_case):
    import_case("onboarding")
    act(owner, KEY, data=STARTER)
    decide(owner, "boss", "APPROVED")
    decide(owner, "hr_head", "APPROVED")
    page = decide(owner, "pay2", "PAY/REGISTERED")
    assert words(page, ".acting-for") == "Payroll: act as pay1"
    assert words(page, "#next-timer") == "To the next timer of Equipment › Order equipment"
    page = html_of(act(owner, KEY, "timer", state="PREPARE"))
    assert "Lend from stock" in words(page, "[data-track=IT]")
    assert "A reminder was due" in words(page, ".timeline")
    page = decide(owner, "pay1", "PAY/REGISTERED")
    assert timeline_of(page)[-1] == "pay1 chooses Payroll › Registered"
    act(owner, KEY, "save")
    name, steps = list(open_process(site, owner.actor, KEY).design.spec.scenarios.items())[-1]
    last = steps[-1].expect
    assert (last.active, last.tracks) == (("IT/LOAN",), {"IT": "open", "DESK": "skipped", "PAY": "complete"})
    told = timeline_of(owner.page(f"/processes/{KEY}/try", query_string={"test": name}))[-1]
    assert "Equipment › Lend from stock; tracks: Equipment is open, Desk is skipped, Payroll is complete" in told


def test_a_run_begins_inside_a_track(owner, import_case):
    import_case("onboarding")
    page = html_of(act(owner, KEY, "from", data={"state": "IT/SET_UP"}))
    assert "Equipment › Set up" in words(page, "[data-track=IT]")


def test_the_form_of_a_state_in_a_track_is_previewed(app, site, owner, import_case):
    import_case("onboarding")
    process = open_process(site, owner.actor, KEY).design.process
    with app.test_request_context():
        assert [each.name for each in preview_form(process, "IT/SET_UP", "it1").inputs] == ["data-asset_tag"]


def test_a_piece_is_tried_by_itself(owner, import_case):
    import_case("contracts")
    act(owner, "LEGAL_REVIEW", data={"data-value": "500"})
    assert words(decide(owner, "lawyer", "WAIVED", "LEGAL_REVIEW"), ".standing") == "Legally clear Complete"
