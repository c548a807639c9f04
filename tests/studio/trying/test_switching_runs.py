"""Opening a test or a finding, and going back to a run of one's own."""

from engine.checks.thorough import check
from engine.run.standing.waiting import waiting_for
from studio.trying.replay import Replay
from studio.trying.source import run_showing
from tests.engine.diagram.samples import process_of
from tests.studio.forms import html_of
from tests.studio.trying.runs import IN_RUN, act, timeline_of


def press(client, page, selector, data=None):
    return html_of(client.post(page.select_one(selector)["hx-post"], data=data, headers=IN_RUN))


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
    resumed = press(owner, branch, "#fold-earlier button")
    assert timeline_of(resumed) == own
    assert timeline_of(press(owner, resumed, "#fold-earlier button")) == timeline_of(branch)


def test_each_tab_acts_on_the_run_that_it_shows(owner, import_case):
    import_case("purchase")
    first = html_of(act(owner, data={"data-amount": "77"}))
    second = press(owner, press(owner, first, "#again"), "#decision", {"data-amount": "9000"})
    approved = press(owner, first, "#decision", {"outcome": "APPROVED"})
    assert timeline_of(approved) == ["requester starts a request with Amount 77", "boss chooses Approved"]
    returned = press(owner, second, "#decision", {"outcome": "RETURNED", "note": "Why?"})
    assert timeline_of(returned)[0] == "requester starts a request with Amount 9,000"
    for amount in range(6):
        act(owner, data={"data-amount": amount}, step=0)
    refused = owner.post(first.select_one("#decision")["hx-post"], data={"outcome": "APPROVED"}, headers=IN_RUN)
    assert "no longer kept" in refused.text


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


def test_a_test_or_a_finding_that_is_gone_says_so(owner, import_case):
    import_case("purchase")
    assert owner.get("/processes/PURCHASE/try?test=Gone").status_code == 404
    assert "no longer has that finding" in owner.get("/processes/PURCHASE/try?finding=x", follow_redirects=True).text
    assert act(owner, does="wait", finding="x").status_code == 422
