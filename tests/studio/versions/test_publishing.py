"""The publish review, comparing and restoring versions, and moving open requests on."""

import re

import pytest

from engine.checks.thorough import Report
from engine.operations.access import CONSOLE
from engine.operations.designs.library_edits import add_child
from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import import_document
from engine.operations.designs.versions import is_as_published, list_versions, publish
from engine.operations.people.members import add_members
from engine.operations.requests import acting
from engine.operations.requests.opening import get_request
from tests.engine.harness import document
from tests.studio.forms import complaints, html_of, values_of

URL = "/processes/P"
LEAVE = """
own_requests: true
groups: []
test_people: {}
actions: {BOTH: {by: ["user:owner", "user:second"], count: 2}}
states:
  MANAGER_REVIEW: {kind: start, outcomes: {DONE: {next: HR_CHECK}}}
  HR_CHECK: {label: HR check, outcomes: {DONE: {next: BOOKED}}}
  BOOKED: {kind: complete}
"""
WITHOUT_HR_CHECK = re.sub(r"  HR_CHECK:.*\n", "", LEAVE).replace("HR_CHECK", "BOOKED")


@pytest.fixture
def draft(site, owner):
    """Makes the owner's draft of these settings."""
    return lambda settings: import_document(site, owner.actor, document(settings))


@pytest.fixture
def in_hr_check(site, owner, signed_in, draft):
    """A request of version 1, in a state that the draft no longer has."""
    draft(LEAVE)
    publish(site, owner.actor, "P")
    started = acting.start(site, signed_in("asker").actor, "P", title="A week off")
    draft(WITHOUT_HR_CHECK)
    return acting.decide(site, owner.actor, started.id, "DONE", revision=started.request.revision)


def test_publishing_names_the_draft_that_was_reviewed(site, owner, draft):
    draft(LEAVE)
    reviewed = values_of(owner.page(f"{URL}/publish").select_one("form.sheet"))
    draft(LEAVE.replace("label: HR check", "label: HR check, phase: Later"))
    response = owner.post(f"{URL}/publish", data=reviewed)
    assert (response.status_code, list_versions(site, owner.actor, "P")) == (409, [])
    assert owner.post(f"{URL}/publish", data=values_of(html_of(response).select_one("form.sheet"))).status_code == 303
    assert "nothing to publish" in owner.get(f"{URL}/publish").text


def test_errors_block_publishing(owner, draft):
    draft(LEAVE.replace("next: BOOKED", "next: MANAGER_REVIEW").replace("kind: complete", "kind: normal"))
    page = owner.page(f"{URL}/publish")
    assert "cannot be published" in page.text
    assert not page.select("form.sheet button")
    assert "cannot be published" in complaints(
        owner.post(f"{URL}/publish", data=values_of(page.select_one("form.sheet")))
    )


def test_the_review_says_what_changed_and_which_requests_would_go_differently(owner, in_hr_check):
    page = owner.page(f"{URL}/publish")
    assert [item.get_text(" ", strip=True) for item in page.select(".changes > li")] == [
        "Changed Manager review › Done by owner Leads to: Booked (was HR check)",
        "Removed HR check by owner",
    ]
    assert "1 open request will stay on version 1" in page.text
    assert '"MANAGER_REVIEW.DONE\\u003eBOOKED": "added"' in page.select_one("#marks")["data-marks"]
    assert "HR check" in owner.get(f"{URL}/compare/diagram?against=1").text
    replay = owner.page(f"{URL}/publish/replay").text
    assert "The last request would go differently" in replay
    assert "A week off" in replay
    assert ": It went to HR check. Now it would go to Booked (Complete)." in " ".join(replay.split())


def test_requests_move_only_after_a_preview_of_the_same_choices(site, owner, in_hr_check):
    publish(site, owner.actor, "P")
    url = f"{URL}/versions/1/migrate"
    assert "1 in HR check" in owner.page(url).text
    previewed = html_of(owner.post(url, data={"to-HR_CHECK": "MANAGER_REVIEW", "confirm": "1"}))
    assert "Nothing has moved yet" in previewed.text
    assert get_request(site, owner.actor, in_hr_check.id).version == 1
    owner.post(url, data={**values_of(previewed.select_one("form.two-up")).to_dict(), "confirm": "1"})
    moved = get_request(site, owner.actor, in_hr_check.id)
    assert (moved.version, moved.request.state) == (2, "MANAGER_REVIEW")


def test_a_migration_asks_about_votes_only_where_some_are_cast(site, owner, signed_in, draft):
    second = signed_in("second")
    draft(LEAVE.replace("next: HR_CHECK", "needs: BOTH, next: HR_CHECK"))
    publish(site, owner.actor, "P")
    started = acting.start(site, second.actor, "P")
    draft(WITHOUT_HR_CHECK.replace("next: BOOKED", "needs: BOTH, next: BOOKED"))
    publish(site, owner.actor, "P")
    url = f"{URL}/versions/1/migrate"
    page = owner.page(url)
    assert not page.select("[name=votes], [name=to-HR_CHECK]")
    assert page.select_one("[name=confirm]").text == "Move 1 request"

    acting.decide(site, owner.actor, started.id, "DONE", revision=started.request.revision)
    confirmed = {**values_of(page.select_one("form.two-up")).to_dict(), "confirm": "1"}
    assert "what happens to the votes" in complaints(owner.post(url, data=confirmed))
    assert "1 vote would be voided" in owner.post(url, data=confirmed | {"votes": "void"}).text
    assert get_request(site, owner.actor, started.id).version == 1


def test_a_version_is_compared_tried_and_restored(site, owner, in_hr_check):
    publish(site, owner.actor, "P")
    assert "Removed" in owner.page(f"{URL}/compare?against=1&version=2").text
    assert owner.page(f"{URL}/design?version=1&at=HR_CHECK").select_one("fieldset.editor-fields").has_attr("disabled")
    assert owner.page(f"{URL}/try?version=1").select_one("#start")
    assert owner.get(f"{URL}/design?version=3").status_code == 404
    owner.post(
        f"{URL}/versions/1/restore", data=values_of(owner.page(f"{URL}/versions/1/restore").select_one("#restore"))
    )
    assert open_process(site, owner.actor, "P").design.digest == list_versions(site, owner.actor, "P")[1].digest


def test_restoring_lists_what_would_go_and_does_no_more(site, owner, draft):
    draft(LEAVE)
    publish(site, owner.actor, "P")
    draft(f"{LEAVE}label: Leave\nrules: [{{reach: BOOKED, only_after: HR_CHECK}}]")
    url = f"{URL}/versions/1/restore"
    form = owner.page(url).select_one("#restore")
    assert [each.get_text(" ", strip=True) for each in form.select(".changes li")] == [
        "Changed P Name: P (was Leave)",
        "Removed Rule: Reach Booked only after HR check",
    ]
    draft(f"{LEAVE}rules: [{{reach: BOOKED, only_after: MANAGER_REVIEW}}]")
    refused = owner.post(url, data=values_of(form))
    assert (refused.status_code, "only after Manager review" in refused.text) == (409, True)
    assert open_process(site, owner.actor, "P").design.spec.rules
    owner.post(url, data=values_of(html_of(refused).select_one("#restore")))
    assert not open_process(site, owner.actor, "P").design.spec.rules


def test_a_move_goes_to_the_version_that_was_previewed(site, owner, draft, in_hr_check):
    publish(site, owner.actor, "P")
    url = f"{URL}/versions/1/migrate"
    form = html_of(owner.post(url, data={"to-HR_CHECK": "BOOKED"})).select_one("form.two-up")
    assert form.select_one("tbody tr").get_text(" ", strip=True) == "HR check Booked Closed as complete 1"
    assert form.select_one(".notice a")["href"] == f"/requests/{in_hr_check.id}"
    draft(f"label: Third{WITHOUT_HR_CHECK}")
    publish(site, owner.actor, "P")
    confirmed = {**values_of(form).to_dict(), "confirm": "1"}
    assert owner.post(url, data=confirmed | {"to": "3"}).status_code == 409
    owner.post(url, data=confirmed)
    assert get_request(site, owner.actor, in_hr_check.id).version == 2


def test_a_failing_test_is_told_in_the_words_of_the_process(owner, draft):
    tests = "{Where: [{start: {}}, {expect: {state: HR_CHECK}}], Who: [{start: {}}, {as: requester, decide: DONE}]}"
    draft(f"{LEAVE}scenarios: {tests}")
    page = owner.page(f"{URL}/publish")
    refused = html_of(owner.post(f"{URL}/publish", data=values_of(page.select_one("form.sheet"))))
    for said in (each.select_one("#review").get_text(" ", strip=True) for each in (page, refused)):
        assert "Expected Actual State HR check Manager review" in said
        assert "Done is decided by the process admins" in said
        assert "_" not in said


def test_versions_show_the_findings_that_they_would_get_now(site, owner, signed_in, draft):
    for settings in (f"{LEAVE}rules: [{{never: BOOKED}}]", LEAVE):
        draft(settings)
        digest = open_process(site, owner.actor, "P").design.digest
        publish(site, owner.actor, "P", digest, own_thorough_report=Report([]))
    assert not owner.page(f"{URL}/versions").select("#findings-now .finding-error")
    assert "Booked" in owner.page(f"{URL}/versions?findings=1").select_one("#findings-now .finding-error").text
    assert not signed_in("other").page(f"{URL}/versions?findings=1").select("#findings-now")


def test_what_someone_adds_to_the_library_leaves_a_published_process_as_it_is(site, owner, draft):
    draft(LEAVE)
    publish(site, owner.actor, "P")
    add_child(site, CONSOLE, "outcome", "DONE", "In a hurry")
    add_child(site, CONSOLE, "state", "HR_CHECK", "Put off")
    assert is_as_published(site, open_process(site, owner.actor, "P"))
    assert "Published as version 1" in owner.page(f"{URL}/versions").text
    assert publish(site, owner.actor, "P") == 1
    add_child(site, owner.actor, "outcome", "DONE", "With care", ticked=["P"])
    assert not is_as_published(site, open_process(site, owner.actor, "P"))


def test_the_review_gives_the_reason_of_an_intended_finding_and_warns_of_one_approver_for_two(site, owner, draft):
    draft("""
        fields: {amount: {type: number, required: true}}
        intended: [{finding: condition_overlap, at: FIRST.OK, why: The lead may skip it}]
        states:
          FIRST:
            kind: start
            by: group:RED
            outcomes: {OK: {type: approve, next: [{to: SECOND, when: {amount: {gt: 5}}}, END]}}
          SECOND: {by: group:BLUE, outcomes: {OK: {type: approve, next: END}}}
          END: {kind: complete}
        """)
    for group in ("RED", "BLUE"):
        add_members(site, owner.actor, "P", group, ["owner"])
    page = owner.page(f"{URL}/publish")
    assert "Intended: The lead may skip it" in page.select_one("#review").get_text(" ", strip=True)
    assert page.select_one("form.sheet button").text == "Publish version 1"
    assert not page.select_one(".btn:-soup-contains('Publish')").find_next(class_="finding")
    assert "No findings" not in page.text
    exclude = "#review button:-soup-contains('Exclude whoever decided First')"
    assert owner.post(page.select_one(exclude)["hx-post"]).status_code < 400
    assert not owner.page(f"{URL}/publish").select(exclude)


def test_a_named_approvers_own_request_is_warned_of_once(owner, draft):
    draft("""
        test_people: {owner: {}}
        states: {CHECK: {kind: start, by: "user:owner", outcomes: {OK: {ends: complete}}}}
        """)
    assert owner.page(f"{URL}/publish").select_one("#review").text.count("Check › Ok needs owner.") == 1
