import pytest

from engine.checks.finding import Finding
from engine.checks.thorough import Report
from engine.definition.spec.places import Place
from engine.operations.access import CONSOLE
from engine.operations.designs import versions
from engine.operations.designs.processes import open_process
from engine.operations.designs.undo import reverse_edit
from engine.operations.designs.versions import NotPublishable, list_versions, publish, restore_version
from engine.operations.errors import Conflict, Forbidden, NotFound
from engine.operations.people.members import grant_role
from engine.operations.requests.opening import open_request
from engine.store.designs.library import is_published
from tests.engine.harness import one_state
from tests.live import Live

FIRST = one_state("OK: {next: B}")
WITHOUT_B = "states: {A: {kind: start, outcomes: {OK: {next: END}}}, END: {kind: complete}}"


@pytest.fixture
def live(any_site):
    return Live(any_site, FIRST)


def draft_of(live):
    return open_process(live.site, live["admin"], "P")


def test_only_a_changed_draft_makes_a_new_version(live):
    assert publish(live.site, live["admin"], "P") == 1
    live.start()
    live.draft(WITHOUT_B)
    assert publish(live.site, live["admin"], "P", draft_of(live).design.digest, " Shorter ") == 2
    listed = [(v.number, v.note, v.published_by, v.open_requests) for v in list_versions(live.site, live["admin"], "P")]
    assert listed == [(2, "Shorter", "admin", 0), (1, "", None, 1)]
    assert [version.open_requests for version in list_versions(live.site, live["other"], "P")] == [None, None]
    with live.site.database.read_session() as session:
        assert is_published(session, "state", "B")


@pytest.mark.parametrize(
    ("settings", "saying"),
    [
        (one_state("OK: {next: NOWHERE}"), "error"),
        (one_state("OK: {next: B}", "rules: [{never: END}]"), "1 error"),
        (
            one_state("OK: {next: B}", "scenarios: {Wrong: [{start: {}}, {expect: {state: B}}]}"),
            "1 failing test. Wrong",
        ),
    ],
)
def test_errors_and_failing_scenarios_block_publishing(site, settings, saying):
    live = Live(site, FIRST)
    live.draft(settings)
    with pytest.raises(NotPublishable, match=saying):
        publish(site, live["admin"], "P")
    assert draft_of(live).latest_version == 1


def test_a_report_that_is_passed_in_blocks_too(site):
    live = Live(site, FIRST)
    live.draft(WITHOUT_B)
    report = Report([Finding("stuck", "error", Place(), "It sticks.", "Mend it.")])
    with pytest.raises(NotPublishable, match="It sticks"):
        publish(site, live["admin"], "P", draft_of(live).design.digest, own_thorough_report=report)


def test_a_draft_that_changes_before_or_during_the_checks_is_not_published(live, monkeypatch):
    live.draft(WITHOUT_B)
    reviewed = draft_of(live).design.digest

    def edit_meanwhile(_):
        live.draft(one_state("OTHER: {next: B}"))
        return Report([])

    monkeypatch.setattr(versions, "check", edit_meanwhile)
    for _ in ("during", "before"):
        with pytest.raises(Conflict):
            publish(live.site, live["admin"], "P", reviewed)
    assert draft_of(live).latest_version == 1


def test_only_an_admin_publishes_or_restores(site):
    live = Live(site, FIRST)
    grant_role(site, CONSOLE, "P", "tester", ["r1"])
    for name, error in (("r1", Forbidden), ("other", NotFound)):
        with pytest.raises(error):
            publish(site, live[name], "P")
        with pytest.raises(error):
            restore_version(site, live[name], "P", 1)


def test_a_version_that_deletes_a_state_leaves_its_requests_working(live):
    old = live.decide(live.start(), "admin", "OK")
    live.publish(WITHOUT_B)
    assert live.start().version == 2
    assert live.found("admin", "waiting", state="B") == [old.id]
    assert live.decide(old, "admin", "GO").request.status == "complete"
    assert [visit.state for visit in open_request(live.site, live["requester"], old.id).visits] == ["A", "B", "END"]


def test_restoring_is_an_edit_that_can_be_undone(live):
    first = draft_of(live).design.digest
    live.publish(WITHOUT_B)
    restore_version(live.site, live["admin"], "P", 1)
    assert (draft_of(live).design.digest, draft_of(live).latest_version) == (first, 2)
    reverse_edit(live.site, live["admin"], "P", draft_of(live).undo.id)
    assert list(draft_of(live).design.spec.states) == ["A", "END"]
    with pytest.raises(NotFound, match="no version 3"):
        restore_version(live.site, live["admin"], "P", 3)
