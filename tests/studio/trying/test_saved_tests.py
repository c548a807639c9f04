"""Saving, writing and accepting tests."""

from engine.operations.designs.processes import open_process
from engine.operations.people.members import grant_role
from engine.scenarios.playing.runner import run_scenarios
from tests.studio.editor.parts.claims import Draft
from tests.studio.forms import Panel, complaints, html_of
from tests.studio.trying.runs import IN_RUN, JOB, act


def test_after_an_edit_the_run_replays_and_its_test_is_accepted_in_one_go(site, owner, import_case):
    import_case("job-applications")
    for data in ({}, {"outcome": "ACCEPTED"}, {"outcome": "PASSED"}, {"outcome": "ACCEPTED"}):
        act(owner, JOB, data=data)
    act(owner, JOB, "save")
    Panel(owner, JOB, "APPLICATION_REVIEW.PASSED").save(next__0__to="INTERVIEW")
    own = owner.page(f"/processes/{JOB}/try")
    assert own.select_one("#run-head h2").text == "Interview"
    assert "the run stops here" in own.select_one(".notice-error").text
    assert own.select_one(".is-ahead .line-words").text == "Fails: admin chooses Accepted"

    page = owner.page(f"/processes/{JOB}/try?test=Straight to Interview")
    assert [cell.text for cell in page.select(".notice-error tbody td")] == ["Invited to interview", "Interview"]
    assert page.select_one("#last-move a").text == "Application review › Passed"
    assert not page.select("#failing-place")
    assert page.select_one("#later-rewrites summary").text == "Accepting also removes 2 later steps."
    accept = page.select_one("#accept")["hx-post"]
    page = html_of(owner.post(accept, headers=IN_RUN))
    assert "passes" in page.select_one(".notice-good").text
    assert "fails here" in owner.page(page.select_one("#next-failing")["href"]).text
    assert "owner changed this" in owner.post(accept, headers=IN_RUN).text


def test_unavailable_buttons_say_why_and_a_refusal_can_be_recorded(site, owner, import_case):
    import_case("purchase")
    act(owner, data={"data-amount": "9000"})
    page = owner.page("/processes/PURCHASE/try?as=requester")
    assert page.select_one("#choose-APPROVED").has_attr("disabled")
    assert "decided by the requester’s manager" in page.select_one("#about-APPROVED").text
    assert not page.select_one("#choose-WITHDRAW").has_attr("disabled")

    act(owner, data={"outcome": "APPROVED"}, keep_refusal=1, **{"as": "requester"})
    act(owner, does="save")
    act(owner, does="save")
    process = open_process(site, owner.actor, "PURCHASE").design.process
    assert process.spec.scenarios["Approved by requester is refused at Review"][-1].refused == "not_allowed"
    assert [name for name in process.spec.scenarios if name.endswith("(2)")] == []
    assert all(result.passed for result in run_scenarios(process))

    Panel(owner, "PURCHASE", "process:").save(own_requests="y")
    Panel(owner, "PURCHASE", "REVIEW").save(by="anyone")
    page = owner.page("/processes/PURCHASE/try")
    assert page.select_one("#failing-place a").text == "Review › Approved"
    page = owner.page("/processes/PURCHASE/try?test=Approved by requester is refused at Review")
    assert page.select_one(".notice-error tbody th").text == "Waiting for"
    assert page.select_one("#failing-place a").text == "Review"


def test_a_test_is_written_step_by_step_in_its_form(site, owner, import_case):
    import_case("job-applications")
    panel = Panel(owner, JOB, "scenario:", "tests")
    panel.send("open:999", label="By hand")
    assert "Choose the step’s outcome" in complaints(panel.send("open:999"))
    panel.send("open:999", step__decide="REJECTED")
    panel.send("refresh:", step__verb="expect")
    assert "Choose the state to expect" in complaints(panel.send())
    panel.save(step__expect__named=["status"], step__expect__status="denied")
    panel.save(label="Renamed")
    steps = open_process(site, owner.actor, JOB).design.spec.scenarios["Renamed"]
    assert [step.plain() for step in steps] == [{"start": {}}, {"decide": "REJECTED"}, {"expect": {"status": "denied"}}]


def test_a_testers_rule_adds_no_group(site, owner, signed_in, import_case):
    import_case("purchase")
    tester = signed_in("tester")
    grant_role(site, owner.actor, "PURCHASE", "tester", ["tester"])
    panel = Panel(tester, "PURCHASE", "rule:", "tests")
    panel.add_row("when")
    panel.send("refresh:", shape="never", never="ORDERED", when__0__subject="requester")
    assert not panel.html.select_one("[name=when-0-people]")["data-creates"]
    panel.save(when__0__test="in", when__0__people="new:Friends")
    spec = open_process(site, owner.actor, "PURCHASE").design.spec
    assert (list(spec.groups), spec.rules[-1].never) == (["FINANCE", "BOARD"], "ORDERED")


def test_tests_are_given_the_values_that_the_form_has_come_to_require(site, owner):
    needed = {"required": True}
    fields = {
        "amount": {"type": "number", **needed},
        "day": {"type": "date", "min": "today", **needed},
        "items": {"type": "table", "columns": {"name": {"type": "text"}, "price": {"type": "number", **needed}}},
    }
    ways = [{"to": "LARGE", "when": {"amount": {"gt": 5000}}}, {"to": "SMALL", "otherwise": True}]
    states = {"CHECK": {"kind": "start", "outcomes": {"GO": {"next": ways}}}}
    states |= {end: {"kind": "complete"} for end in ("LARGE", "SMALL")}
    start = {"start": {"data": {"items": [{"name": "Pen"}, {"name": "Ink", "price": 7}]}}}
    tests = {end: [start, {"decide": "GO"}, {"expect": {"state": end}}] for end in ("LARGE", "SMALL", "CHECK")}
    tests["Blank"] = [{"start": {}, "refused": "missing_value"}]
    draft = Draft(site, owner, {"fields": fields, "states": states, "scenarios": tests})
    fill_in = owner.page("/processes/CLAIM/try?test=LARGE").select_one("#fill-in")["hx-post"]
    assert owner.post(fill_in).status_code < 400
    process = draft.design.process
    assert [each.name for each in run_scenarios(process) if not each.passed] == ["CHECK"]
    assert process.spec.scenarios["SMALL"][0].start.data["items"][1] == {"name": "Ink", "price": "7"}
    assert not process.spec.scenarios["Blank"][0].start.data
    assert not owner.page("/processes/CLAIM/try?test=CHECK").select("#fill-in")
