"""Tracks in the tables, and pieces between processes."""

import pytest

from engine.definition.spec.places import Place
from engine.formats.process_file import read_document
from engine.operations.access import CONSOLE
from engine.operations.designs import drafts
from engine.operations.designs.file_publishing import import_and_publish, publish_changed
from engine.operations.designs.library import usages
from engine.operations.designs.library_edits import reword_item, wording_seen
from engine.operations.designs.pieces import publish_users, review_users
from engine.operations.designs.processes import open_process
from engine.operations.designs.reviewing import approvals
from engine.operations.designs.transfer import export_processes, import_document
from engine.operations.designs.versions import NotPublishable, publish
from engine.operations.errors import Conflict, Forbidden
from engine.operations.people.members import grant_role
from engine.store.tables.delivery import OutboxRow
from tests.accounts import person
from tests.engine.operations.designs.test_drafts import reverse, stored
from tests.engine.operations.designs.test_reviewing import with_mail

USER = """
  %s:
    states:
      CHECKS:
        kind: start
        tracks:
          LEGAL: {uses: law, states: {READ: {%s}}}
        outcomes: {SIGNED: {ends: complete}}
"""
PIECE = """
  LAW:
    started_by: nobody
    states:
      READ: {kind: start, due_in: %s, outcomes: {CLEARED: {ends: complete}, %s: {ends: complete, optional: true}}}
"""
USERS = USER % ("SALES", "") + USER % ("BUYING", "outcomes: {WAIVED: {child_disabled: true}}")


def file(*processes):
    return read_document(f"format: 1\nprocesses:{''.join(processes)}".encode())


def piece(due="5bd", waiver="WAIVED"):
    return PIECE % (due, waiver)


def due_in(site, key, **which):
    return str(open_process(site, CONSOLE, key, **which).design.process.states["LEGAL/READ"].due_in)


def standings(review):
    return {user.key: user.standing for user in review.users}


@pytest.fixture
def shared(site):
    assert import_and_publish(site, CONSOLE, file(USERS, piece())) == {"SALES": 1, "BUYING": 1, "LAW": 1}
    return site


def test_a_context_keeps_the_defaults_that_it_gives(any_site):
    context = "kind: start, due_in: , by: [], outcomes: {WAIVED: {optional: false, child_disabled: false, next: []}}"
    document = file(USER % ("SALES", context), piece())
    import_and_publish(any_site, CONSOLE, file(piece()))
    import_document(any_site, CONSOLE, document)
    design = stored(any_site, "SALES")
    assert design.spec.plain() == document.processes["SALES"].plain()
    assert design.process.states["LEGAL/READ"].due_in is None
    assert design.process.states["LEGAL/READ"].outcomes["WAIVED"].awaited


def test_the_states_of_a_track_that_begins_to_use_a_piece_are_stored_as_its_context(site):
    def change(bench):
        bench.put(Place("track", "LEGAL"), {"uses": "LAW"})
        return Place("track", "LEGAL")

    own = (USER % ("SALES", "kind: start, outcomes: {WAIVED: {ends: complete, optional: false}}")).replace(
        "uses: law, ", ""
    )
    import_and_publish(site, CONSOLE, file(piece()))
    import_document(site, CONSOLE, file(own))
    drafts.edit_draft(site, CONSOLE, "SALES", Place("track", "LEGAL"), change)
    assert stored(site, "SALES").text == open_process(site, CONSOLE, "SALES").design.text


def test_the_library_knows_what_stands_in_a_track(shared):
    found = {(use.process.key, str(use.place), use.standing) for use in usages(shared, CONSOLE, "outcome", "WAIVED")}
    assert {("LAW", "READ.WAIVED", "used"), ("BUYING", "LEGAL/READ.WAIVED", "disabled")} <= found


def test_a_draft_takes_the_latest_version_and_a_version_keeps_its_own(shared):
    import_document(shared, CONSOLE, file(piece("2bd")))
    assert due_in(shared, "SALES") == "5bd"
    publish(shared, CONSOLE, "LAW")
    assert (due_in(shared, "SALES"), due_in(shared, "SALES", published=True)) == ("2bd", "5bd")
    assert publish(shared, CONSOLE, "SALES") == 2


def test_a_piece_reads_as_it_was_published(shared):
    library = open_process(shared, CONSOLE, "LAW").design.library
    reword_item(shared, CONSOLE, "state", "READ", "Skim", "", wording_seen(library, "state", "READ"))
    assert open_process(shared, CONSOLE, "SALES").design.process.states["LEGAL/READ"].label == "Read"


def test_a_piece_that_was_never_published_blocks_its_user(site):
    import_document(site, CONSOLE, file(USERS, piece()))
    with pytest.raises(NotPublishable, match="no piece"):
        publish(site, CONSOLE, "SALES")


def test_an_export_comes_back_without_touching_its_piece(shared):
    owner = person(shared, "owner")
    grant_role(shared, CONSOLE, "SALES", "admin", ["owner"])
    exported = export_processes(shared, owner, ["SALES"])
    assert list(exported.processes) == ["SALES", "LAW"]
    import_document(shared, CONSOLE, file(piece("2bd")))
    for actor in (owner, CONSOLE):
        assert {each.effect for each in import_document(shared, actor, exported).processes} == {"unchanged"}
    assert stored(shared, "LAW").spec.states["READ"].due_in == "2bd"
    with pytest.raises(Forbidden):
        import_document(shared, owner, file(USER % ("SALES", ""), piece("1bd")))


def test_deleting_a_track_is_stored_and_undone(shared):
    before = stored(shared, "BUYING").text
    drafts.delete_part(shared, CONSOLE, "BUYING", Place("track", "LEGAL"))
    assert not stored(shared, "BUYING").process.tracks
    reverse(shared, CONSOLE, "BUYING")
    assert stored(shared, "BUYING").text == before


def test_users_are_published_without_the_rest_of_their_drafts(shared):
    import_document(shared, CONSOLE, file(USER % ("SALES", "phase: Unfinished")))
    import_and_publish(shared, CONSOLE, file(piece("2bd")))
    review = review_users(shared, CONSOLE, "LAW")
    assert standings(publish_users(shared, CONSOLE, "LAW", review.fingerprint)) == dict.fromkeys(
        ("SALES", "BUYING"), "published"
    )
    live = open_process(shared, CONSOLE, "SALES", published=True).design.process.states["LEGAL/READ"]
    assert (str(live.due_in), live.phase) == ("2bd", "")
    assert stored(shared, "SALES").process.states["LEGAL/READ"].phase == "Unfinished"
    assert [(user.standing, user.piece_version) for user in review_users(shared, CONSOLE, "LAW").users] == [
        ("current", 2)
    ] * 2
    with pytest.raises(Conflict):
        publish_users(shared, CONSOLE, "LAW", review.fingerprint)


def test_only_users_that_pass_and_are_ones_own_are_published(shared):
    lawyer = person(shared, "lawyer")
    for key in ("LAW", "BUYING"):
        grant_role(shared, CONSOLE, key, "admin", ["lawyer"])
    import_and_publish(shared, lawyer, file(piece(waiver="SKIPPED").replace("READ", "STUDY")))
    assert standings(publish_users(shared, lawyer, "LAW"))["BUYING"] == "failing"
    import_and_publish(shared, lawyer, file(piece("1bd")))
    assert standings(publish_users(shared, lawyer, "LAW")) == {"SALES": "not_yours", "BUYING": "published"}


def test_a_required_approval_holds_and_is_not_the_publishers_to_give(shared):
    lawyer, owner, second = (person(shared, name, admin=True) for name in ("lawyer", "owner", "second"))
    approvals.require_approval(shared, owner, "SALES")
    import_and_publish(shared, lawyer, file(piece("2bd")))
    assert standings(publish_users(shared, lawyer, "LAW"))["SALES"] == "needs_approval"
    approvals.ask_for_approval(shared, owner, "SALES", digest := stored(shared, "SALES").digest)
    with pytest.raises(Forbidden):
        approvals.approve(shared, lawyer, "SALES", digest)
    approvals.approve(shared, second, "SALES", digest)
    assert standings(publish_users(shared, lawyer, "LAW"))["SALES"] == "published"


def test_a_hosts_changed_piece_reaches_the_users_in_its_file(site):
    assert publish_changed(site, file(USERS, piece())) == {"SALES": 1, "BUYING": 1, "LAW": 1}
    for _ in range(2):
        assert publish_changed(site, file(USERS, piece("2bd"))) == {"SALES": 2, "BUYING": 2, "LAW": 2}
    assert due_in(site, "SALES", published=True) == "2bd"


def test_other_owners_are_told_where_a_new_version_changes_something(shared):
    with_mail(shared)
    for key in ("SALES", "BUYING"):
        grant_role(shared, CONSOLE, key, "admin", [person(shared, key.lower()).name])
    import_and_publish(shared, CONSOLE, file(USER % ("SALES", "due_in: 1bd"), piece("2bd")))
    import_and_publish(shared, CONSOLE, file(piece("3bd")))
    with shared.database.read_session() as session:
        assert [(row.recipient, row.subject) for row in session.query(OutboxRow).order_by(OutboxRow.id)] == [
            ("buying", f"Version {number} of Law is ready for Buying") for number in (2, 3)
        ]
