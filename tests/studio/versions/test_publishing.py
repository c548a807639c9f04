"""The publish review, comparing and restoring versions, and moving open requests on."""

import re

import pytest

from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import import_document
from engine.operations.designs.versions import list_versions, publish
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
def in_hr_check(site, owner, draft):
    """A request of version 1, in a state that the draft no longer has."""
    draft(LEAVE)
    publish(site, owner.actor, "P")
    started = acting.start(site, owner.actor, "P", title="A week off")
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
        "Changed Manager review › Done Leads to: Booked (was HR check)",
        "Removed HR check",
    ]
    assert "1 open request will stay on version 1" in page.text
    assert '"MANAGER_REVIEW.DONE\\u003eBOOKED": "added"' in page.select_one("#marks")["data-marks"]
    assert "HR check" in owner.get(f"{URL}/compare/diagram?against=1").text
    replay = owner.page(f"{URL}/publish/replay").text
    assert "1 of the last 1 request would go differently" in replay
    assert "A week off" in replay
    assert ".." not in replay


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
    signed_in("second")
    draft(LEAVE.replace("next: HR_CHECK", "needs: BOTH, next: HR_CHECK"))
    publish(site, owner.actor, "P")
    started = acting.start(site, owner.actor, "P")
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
    owner.post(f"{URL}/versions/1/restore")
    assert open_process(site, owner.actor, "P").design.digest == list_versions(site, owner.actor, "P")[1].digest
