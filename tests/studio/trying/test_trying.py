"""The dry run, and the tests that are made from it."""

from playwright.sync_api import expect

from engine.checks.thorough import check
from engine.operations.designs.processes import open_process
from engine.operations.people.members import grant_role
from engine.run.standing import waiting_for
from engine.scenarios.runner import run_scenarios
from studio.trying.replay import Replay
from studio.trying.source import run_showing
from tests.engine.diagram.samples import process_of
from tests.studio.designing import Designer
from tests.studio.forms import HTMX, Panel, complaints, html_of

JOB = "STANDARD_JOB_APPLICATION"
IN_RUN = HTMX | {"HX-Target": "run"}


def act(client, key="PURCHASE", does="act", data=None, **query):
    return client.post(f"/processes/{key}/try/{does}", query_string=query, data=data or {}, headers=IN_RUN)


def test_stepping_back_saving_a_test_and_accepting_a_new_result(site, owner, import_case, browse):
    import_case("job-applications")
    designer = Designer(browse("owner"))
    page, visitor = designer.page, designer.visitor
    visitor.go(f"/processes/{JOB}/design")
    designer.start_dry_run()
    designer.choose("Accepted")
    designer.choose("Failed")
    expect(page.locator("#run-head")).to_contain_text("Not hired")
    visitor.press("Step back to before: admin chooses Failed")
    designer.choose("Passed")
    expect(page.locator(".timeline")).not_to_contain_text("Failed")
    expect(page.locator('#stage .mark-visited[data-place="APPLICATION_REVIEW"]')).to_be_attached()
    visitor.press("Save as a test")
    assert "Straight to Invited to interview" in open_process(site, owner.actor, JOB).design.spec.scenarios

    designer.tab("Design")
    designer.select("APPLICATION_REVIEW.PASSED")
    designer.options("Interview")
    designer.save()
    expect(page.locator("#status")).to_contain_text("failing tests")
    visitor.press("Try it", role="link")
    expect(page.locator("#run-head h2")).to_have_text("Interview")

    designer.tab("Tests")
    visitor.press("See why: Straight to Invited to interview", page.locator("#failing"), role="link")
    expect(page.locator(".notice-error tbody td")).to_have_text(["Invited to interview", "Interview"])
    visitor.press("Accept the new result")
    expect(page.locator(".notice-good")).to_contain_text("passes")


def test_what_was_typed_outlasts_a_change_of_person_and_of_the_clock(import_case, browse):
    import_case("purchase")
    visitor = browse("owner")
    page = visitor.page
    visitor.go("/processes/PURCHASE/try")

    def act_as(name):
        page.get_by_label("Act as").select_option(name)
        visitor.settle()

    page.get_by_label("Amount").fill("9000")
    act_as("boss")
    act_as("requester")
    visitor.press("Start")
    page.get_by_label("Note").fill("Fine by me")
    act_as("fin")
    visitor.press("Wait")
    act_as("boss")
    visitor.press("Approved")
    expect(page.locator(".timeline blockquote").last).to_have_text("Fine by me")
    expect(page.get_by_label("Note")).to_be_empty()


def timeline_of(page):
    return [button["aria-label"].split(": ", 1)[1] for button in page.select(".moment .step-back")]


def test_ones_own_run_outlasts_looking_at_a_test_and_carrying_on_from_it(owner, import_case):
    import_case("purchase")
    own = timeline_of(html_of(act(owner, data={"data-amount": "77"})))
    tests = owner.page("/processes/PURCHASE/tests")
    test = owner.page(tests.select_one(".test-line > a")["href"])
    assert "passes" in test.select_one(".notice-good").text
    assert timeline_of(owner.page("/processes/PURCHASE/try")) == own == ["requester starts a request with Amount 77"]

    early = owner.page(test.select(".step-back")[1]["hx-get"])
    branch = html_of(owner.post(early.select_one("#decision")["hx-post"], data={"outcome": "APPROVED"}, headers=IN_RUN))
    assert timeline_of(branch) == [timeline_of(test)[0], "boss chooses Approved"]
    assert timeline_of(html_of(act(owner, does="resume", run=1))) == own
    assert timeline_of(html_of(act(owner, does="resume", run=1))) == timeline_of(branch)


def test_starting_again_and_going_another_way_keep_the_latest_five_runs(owner, import_case):
    import_case("purchase")
    for amount in range(7):
        act(owner, data={"data-amount": amount}, step=0)
    act(owner, does="again")
    earlier = html_of(act(owner, does="again")).select("#fold-earlier button")
    assert [button.text[-1] for button in earlier] == list("65432")
    assert act(owner, does="resume", run=6).status_code == 422


def test_a_findings_run_has_people_in_the_group_that_it_ends_at():
    loop = {"by": "group:CLERKS", "outcomes": {"AGAIN": {"next": "LOOP"}}}
    start = {"kind": "start", "outcomes": {"GO": {"next": ["DONE", "LOOP"]}}}
    process = process_of({"A": start, "LOOP": loop, "DONE": {"kind": "complete"}}, groups={"CLERKS": {}})
    (finding,) = (finding for finding in check(process).findings if finding.code == "stuck")
    kept = run_showing(process, finding)
    replay = Replay(process, kept.steps, kept.people, None)
    assert (replay.failure, replay.run.request.state) == (None, "LOOP")
    assert waiting_for(replay.run.situation)


def test_unavailable_buttons_say_why_and_a_refusal_can_be_recorded(site, owner, import_case):
    import_case("purchase")
    act(owner, data={"data-amount": "9000"})
    page = owner.page("/processes/PURCHASE/try?as=requester")
    assert page.select_one("#choose-APPROVED").has_attr("disabled")
    assert "decided by the requester’s manager" in page.select_one("#about-APPROVED").text
    assert not page.select_one("#choose-WITHDRAW").has_attr("disabled")

    act(owner, data={"outcome": "APPROVED"}, keep_refusal=1, **{"as": "requester"})
    act(owner, does="save")
    process = open_process(site, owner.actor, "PURCHASE").design.process
    assert process.spec.scenarios["Approved by requester is refused at Review"][-1].refused == "not_allowed"
    assert all(result.passed for result in run_scenarios(process))


def test_a_refusal_stands_beside_its_field_and_keeps_what_was_typed(owner, import_case):
    import_case("purchase")
    response = act(owner, data={"title": "Chairs", "data-amount": "-4"})
    assert response.status_code == 422
    assert "at least 0" in html_of(response).select_one("#data-amount-error").text
    assert html_of(response).select_one("[name=title]")["value"] == "Chairs"


def test_numbers_are_read_as_the_readers_language_writes_them(owner, import_case):
    import_case("purchase")
    for language, typed, shown in [
        ("de-DE", "1.234,5", "1.234,5"),
        ("en-US", "1,234.5", "1,234.5"),
        ("fr", "1 234,5", "1\u202f234,5"),
        ("ko", "１２３４.５", "1,234.5"),
    ]:
        owner.environ_base["HTTP_ACCEPT_LANGUAGE"] = language
        assert html_of(act(owner, data={"data-amount": typed}, step=0)).select_one("#fold-data dd").text == shown
    for language, typed in [("en", "1,5"), ("de", "1.5"), ("en", "1.234,5"), ("en", "NaN"), ("en", "12,34,5")]:
        owner.environ_base["HTTP_ACCEPT_LANGUAGE"] = language
        assert "could be read in two ways" in complaints(act(owner, data={"data-amount": typed}, step=0))


def test_the_clock_and_stand_ins(owner, import_case):
    import_case("purchase")
    act(owner, data={"data-amount": "1"})
    page = html_of(act(owner, does="people", data={"person": "boss", "change": "away:fin"}))
    assert "fin" in page.select_one("#waiting-for").text
    timeline = html_of(act(owner, does="wait", data={"span": ["7", "d"]})).select_one(".timeline").text
    assert timeline.count("Still waiting") == 4
    assert "The clock took Expired" in timeline


def test_one_click_writes_tests_for_what_is_not_covered(site, owner, signed_in, import_case):
    import_case("purchase")
    tester = signed_in("tester")
    grant_role(site, owner.actor, "PURCHASE", "tester", ["tester"])
    assert "7 of 9" in tester.page("/processes/PURCHASE/tests").text
    page = html_of(tester.post("/processes/PURCHASE/tests/cover", headers=HTMX))
    assert "9 of 9" in page.text
    assert not page.select("#tests .kind-denied")


def test_a_test_is_written_step_by_step_in_its_form(site, owner, import_case):
    import_case("job-applications")
    panel = Panel(owner, JOB, "scenario:", "tests")
    panel.send("open:999", label="By hand")
    assert "Choose the step’s outcome" in complaints(panel.send("open:999"))
    panel.send("open:999", step__decide="REJECTED")
    panel.send("refresh:", step__verb="expect")
    panel.save(step__expect__named=["status"], step__expect__status="denied")
    panel.save(label="Renamed")
    steps = open_process(site, owner.actor, JOB).design.spec.scenarios["Renamed"]
    assert [step.plain() for step in steps] == [{"start": {}}, {"decide": "REJECTED"}, {"expect": {"status": "denied"}}]


def test_an_option_typed_in_full_before_its_match_arrives_is_no_new_state(site, owner, import_case):
    import_case("job-applications")
    row = owner.page(f"/processes/{JOB}/table").select_one("#row-INTERVIEW-PASSED")
    data = {"seen": row.select_one("[name=seen]")["value"], "options": "new:Application closed › Not hired"}
    owner.post(row["hx-post"], data=data, headers=HTMX)
    options = open_process(site, owner.actor, JOB).design.process.states["INTERVIEW"].outcomes["PASSED"].options
    assert [option.path for option in options] == ["APPLICATION_CLOSED.NOT_HIRED"]
