import pytest

from engine.definition.spec.places import Place
from engine.operations.access import CONSOLE, Actor
from engine.operations.designs import drafts, library, library_edits
from engine.operations.designs.file_publishing import import_and_publish, publish_changed
from engine.operations.designs.processes import delete_process, open_process, set_archived
from engine.operations.designs.reviewing import approvals, comments
from engine.operations.designs.reviewing.approvals import ApprovalNeeded
from engine.operations.designs.reviewing.authors import authored_changes
from engine.operations.designs.transfer import import_document
from engine.operations.designs.undo import reverse_edit
from engine.operations.designs.versions import list_versions, publish, restore_version
from engine.operations.errors import Conflict, Forbidden, Invalid, NotFound
from engine.operations.people.members import grant_role, revoke_role
from engine.store.database import counters
from engine.store.site.settings import Smtp, change_settings
from engine.store.tables.delivery import OutboxRow
from engine.store.tables.people import Account
from tests.engine.harness import document

FIRST = """
fields: {amount: {type: number}, memo: {}}
states:
  A: {kind: start, by: manager, outcomes: {OK: {next: END}, NO: {next: OUT, qualifiers: [DEAR]}}}
  END: {kind: complete}
  OUT: {kind: denied}
rules: [{reach: END, only_after: A.OK}, {reach: OUT, only_after: A.NO}]
"""
SECOND = FIRST.replace("memo: {}", "memo: {label: Reason}")


class Team:
    """Ann and Bob are admins of P, Tess is its tester, and Root is the site's admin."""

    def __init__(self, site, published=True):
        self.site = site
        with site.database.write_session() as session:
            counters.advance(session, "people")
            for name in ("ann", "bob", "tess", "root", "out"):
                roles = {"is_admin": name == "root", "is_designer": name == "ann"}
                session.add(account := Account(name=name, folded_name=name, email=f"{name}@example.org", **roles))
                session.flush()
                setattr(self, name, Actor.of(account))
        self.load(self.ann, FIRST)
        grant_role(site, self.ann, "P", "admin", ["bob"])
        grant_role(site, self.ann, "P", "tester", ["tess"])
        if published:
            publish(site, self.ann, "P")

    @property
    def digest(self):
        return open_process(self.site, CONSOLE, "P").design.digest

    def load(self, who, text):
        import_document(self.site, who, document(text))

    def edit(self, who, at, change):
        place = Place.read(at)
        drafts.edit_draft(self.site, who, "P", place, lambda bench: change(bench, place) or place)

    def put(self, who, at, **settings):
        self.edit(who, at, lambda bench, place: bench.put(place, settings))

    def undo(self, who, redo=False):
        opened = open_process(self.site, who, "P")
        reverse_edit(self.site, who, "P", (opened.redo if redo else opened.undo).id, redo=redo)

    def reword(self, who, level, key, label):
        seen = library_edits.wording_seen(library.read_library(self.site, who), level, key)
        library_edits.reword_item(self.site, who, level, key, label, "", seen)

    def authors(self):
        found = authored_changes(self.site, self.tess, "P")
        return {f"{change.kind} {change.place}": [each.name for each in who] for change, who in found}

    def editors(self):
        return [each.name for each in approvals.approval_standing(self.site, CONSOLE, "P").editors]

    def ask(self, who, purpose="publish"):
        return approvals.ask_for_approval(self.site, who, "P", self.digest, purpose, "Please look")

    def approve(self, who, purpose="publish"):
        approvals.approve(self.site, who, "P", self.digest, purpose)

    def comment(self, who, at, text="Why?"):
        return comments.start_thread(self.site, who, "P", Place.read(at), text).id

    def pinned(self):
        return [each.place and str(each.place) for each in comments.list_threads(self.site, self.tess, "P")]

    def mail(self):
        with self.site.database.write_session() as session:
            found = [(row.recipient, row.subject, row.body) for row in session.query(OutboxRow).order_by(OutboxRow.id)]
            session.query(OutboxRow).delete()
        return found


@pytest.fixture
def team(site):
    return Team(site)


@pytest.fixture
def guarded(any_site):
    """Approval is required, and Ann has changed the draft."""
    team = Team(any_site)
    approvals.require_approval(any_site, team.bob, "P")
    team.load(team.ann, SECOND)
    return team


def with_mail(site):
    with site.database.write_session() as session:
        change_settings(session, address="https://waypost.test", smtp=Smtp(host="localhost", sender="w@example.org"))


def test_each_change_names_those_who_made_it(any_site):
    team = Team(any_site)
    team.put(team.ann, "field:amount", type="number", label="Sum")
    team.put(team.bob, "field:amount", type="number", label="Total")
    team.put(team.tess, "rule:2", never="OUT")
    drafts.move_part(any_site, team.bob, "P", Place.read("A.NO"), 0)
    drafts.delete_part(any_site, team.ann, "P", Place.read("field:memo"))
    assert team.authors() == {
        "changed A": ["bob"],
        "changed field:amount": ["ann", "bob"],
        "removed field:memo": ["ann"],
        "removed rule:2": ["tess"],
        "added rule:2": ["tess"],
    }


def test_an_import_is_the_author_only_of_what_it_changes(team):
    team.load(team.ann, SECOND)
    team.load(CONSOLE, SECOND.replace("type: number", "type: number, required: true"))
    assert team.authors() == {"changed field:amount": [""], "changed field:memo": ["ann"]}


def test_undo_takes_authorship_back_unless_the_edit_was_published(team):
    team.put(team.ann, "field:memo", label="Reason")
    team.put(team.bob, "field:memo", label="Cause")
    team.undo(team.bob)
    assert (team.authors(), team.editors()) == ({"changed field:memo": ["ann"]}, ["ann"])
    team.undo(team.bob, redo=True)
    assert team.editors() == ["ann", "bob"]
    publish(team.site, team.ann, "P")
    assert team.editors() == []
    team.undo(team.bob)
    assert team.authors() == {"changed field:memo": ["bob"]}


def test_a_restored_draft_is_its_restorers_alone(team):
    team.load(team.ann, SECOND)
    publish(team.site, team.ann, "P")
    team.put(team.ann, "field:memo", label="Cause")
    restore_version(team.site, team.bob, "P", 1)
    assert (team.authors(), team.editors()) == ({"changed field:memo": ["bob"]}, ["bob"])
    restore_version(team.site, team.bob, "P", 2)
    assert team.editors() == []
    team.undo(team.bob)
    team.undo(team.bob)
    assert team.authors() == {"changed field:memo": ["ann"]}


def test_a_library_edit_counts_where_it_reaches_the_draft(team):
    library_edits.add_child(team.site, team.root, "outcome", "NO", "Late")
    library_edits.add_child(team.site, team.root, "state", "A", "Maybe")
    assert (team.authors(), team.editors()) == ({}, [])
    team.reword(team.root, "qualifier", "DEAR", "Costly")
    team.reword(team.ann, "state", "END", "Paid")
    library_edits.add_child(team.site, team.ann, "outcome", "OK", "Gladly", ticked=["P"])
    assert team.authors() == {"changed A.OK": ["ann"], "changed A.NO": ["root"], "changed END": ["ann"]}


def test_authors_and_comments_follow_a_new_key(team):
    team.put(team.ann, "B", by="manager")
    team.put(team.ann, "B.ON", next="END")
    team.comment(team.tess, "B"), team.comment(team.tess, "B.ON")
    team.edit(team.bob, "B", lambda bench, place: bench.change_key(place, "C"))
    team.edit(team.bob, "C.ON", lambda bench, place: bench.change_key(place, "GO"))
    assert team.pinned() == ["C", "C.GO"]
    assert team.authors() == {"added C": ["ann", "bob"], "added C.GO": ["ann", "bob"]}
    team.undo(team.bob)
    team.undo(team.bob)
    assert team.pinned() == ["B", "B.ON"]


def test_a_comment_stays_with_its_rule(any_site):
    team = Team(any_site)
    team.comment(team.tess, "rule:1"), team.comment(team.tess, "rule:2")
    team.put(team.tess, "rule:2", never="OUT")
    assert team.pinned() == ["rule:1", "rule:2"]
    drafts.delete_part(any_site, team.tess, "P", Place("rule", "1"))
    assert team.pinned() == [None, "rule:1"]
    assert "End" in comments.list_threads(any_site, team.ann, "P")[0].subject
    team.undo(team.tess)
    drafts.move_part(any_site, team.tess, "P", Place("rule", "2"), 0)
    assert team.pinned() == ["rule:2", "rule:1"]


def test_a_comment_outlasts_its_part_and_a_version_and_changes_no_digest(team):
    digest = team.digest
    team.comment(team.tess, "field:memo")
    assert team.digest == digest
    team.load(team.ann, FIRST.replace("memo", "other"))
    publish(team.site, team.ann, "P")
    assert team.pinned() == [None]
    restore_version(team.site, team.ann, "P", 1)
    assert team.pinned() == ["field:memo"]


def test_who_may_write_resolve_and_reopen(team):
    site, anns, tesss = team.site, team.comment(team.ann, "A"), team.comment(team.tess, "A.OK")
    with pytest.raises(NotFound):
        team.comment(team.out, "A")
    with pytest.raises(Forbidden):
        comments.answer_thread(site, team.tess, "P", anns, resolved=True)
    assert comments.answer_thread(site, team.tess, "P", tesss, resolved=True).resolved_by == team.tess
    assert comments.answer_thread(site, team.bob, "P", anns, "Done", resolved=True).resolved_by == team.bob
    reopened = comments.answer_thread(site, team.tess, "P", anns, "Not yet")
    assert (reopened.resolved_by, [each.text for each in reopened.comments]) == (None, ["Why?", "Done", "Not yet"])
    for at, text in (("A", " "), ("NOWHERE", "Why?"), ("A", "x" * 20_001), ("A", "\0")):
        with pytest.raises(Invalid):
            team.comment(team.ann, at, text)
    set_archived(site, team.ann, "P", True)
    with pytest.raises(Invalid, match="archived"):
        team.comment(team.ann, "A")


def test_comments_have_limits(team, monkeypatch):
    monkeypatch.setattr(comments, "MAX_OPEN_THREADS", 1)
    monkeypatch.setattr(comments, "MAX_COMMENTS_IN_A_THREAD", 1)
    thread = team.comment(team.ann, "A")
    with pytest.raises(Invalid, match="at most 1 open"):
        team.comment(team.ann, "A")
    with pytest.raises(Invalid, match="A thread has at most"):
        comments.answer_thread(team.site, team.ann, "P", thread, "More")


def test_mail_goes_to_the_others_who_may_see_the_draft(team):
    with_mail(team.site)
    thread = team.comment(team.tess, "A.OK")
    link = f"Why?\n\nhttps://waypost.test/processes/P/comments#thread-{thread}"
    assert team.mail() == [(name, "tess commented on A › Ok in P", link) for name in ("ann", "bob")]
    comments.answer_thread(team.site, team.ann, "P", thread, "Because")
    assert [to for to, *_ in team.mail()] == ["bob", "tess"]
    revoke_role(team.site, team.ann, "P", "tester", "tess")
    comments.answer_thread(team.site, team.ann, "P", thread, "Secret")
    assert [to for to, *_ in team.mail()] == ["bob"]


def test_an_approved_draft_is_published_once(guarded):
    team, site = guarded, guarded.site
    with_mail(site)
    team.ask(team.ann), team.ask(team.ann)
    assert [mail[:2] for mail in team.mail()] == [("bob", "ann asks you to approve the draft of P")]
    for who in (team.ann, team.bob, team.root, CONSOLE):
        with pytest.raises(ApprovalNeeded):
            publish(site, who, "P")
    team.approve(team.bob)
    assert [mail[:2] for mail in team.mail()] == [("ann", "bob approved the draft of P")]
    assert publish(site, team.ann, "P") == 2
    assert [each.approved_by for each in list_versions(site, team.out, "P")] == ["bob", None]
    restore_version(site, team.ann, "P", 1)
    with pytest.raises(ApprovalNeeded):
        publish(site, team.ann, "P")


def test_neither_an_editor_nor_the_asker_nor_a_tester_nor_the_console_approves(guarded):
    team = guarded
    with pytest.raises(Forbidden, match="Nobody has asked"):
        team.approve(team.bob)
    with pytest.raises(Forbidden):
        team.ask(CONSOLE)
    team.ask(team.bob)
    for who in (team.ann, team.bob, team.tess, CONSOLE):
        with pytest.raises(Forbidden):
            team.approve(who)
    team.approve(team.root)
    approvals.decline(team.site, team.bob, "P")
    with pytest.raises(ApprovalNeeded):
        publish(team.site, team.ann, "P")


@pytest.mark.parametrize(
    "change",
    [
        lambda team: team.put(team.bob, "field:memo", label="Cause"),
        lambda team: team.load(team.bob, SECOND.replace("manager", "requester")),
        lambda team: team.reword(team.root, "outcome", "OK", "Fine"),
    ],
)
def test_an_approval_is_for_one_digest(team, change):
    approvals.require_approval(team.site, team.ann, "P")
    team.load(team.ann, SECOND)
    team.ask(team.ann), team.approve(team.bob)
    approved = team.digest
    change(team)
    with pytest.raises(ApprovalNeeded):
        publish(team.site, team.ann, "P")
    team.ask(team.ann)
    with pytest.raises(Conflict):
        approvals.approve(team.site, team.bob, "P", approved)
    with pytest.raises(Forbidden, match="You have edited"):
        team.approve(getattr(team, team.editors()[-1]))


@pytest.mark.parametrize("from_file", [lambda site, file: import_and_publish(site, CONSOLE, file), publish_changed])
def test_a_file_is_published_only_as_it_was_approved(guarded, from_file):
    team, digest = guarded, guarded.digest
    team.ask(team.ann), team.approve(team.bob)
    with pytest.raises(ApprovalNeeded):
        from_file(team.site, document(SECOND.replace("Reason", "Cause")))
    assert team.digest == digest
    assert from_file(team.site, document(SECOND)) == from_file(team.site, document(SECOND)) == {"P": 2}


def test_turning_it_off_takes_the_same_approval(guarded):
    team = guarded
    team.ask(team.bob, "turn_off")
    for who, purpose in ((team.ann, "turn_off"), (team.bob, "turn_off"), (team.root, "publish")):
        with pytest.raises(Forbidden):
            team.approve(who, purpose)
    team.approve(team.root, "turn_off")
    assert publish(team.site, team.ann, "P") == 2


def test_it_cannot_be_deleted_to_be_made_again(any_site):
    team = Team(any_site, published=False)
    team.comment(team.tess, "A")
    approvals.require_approval(any_site, team.ann, "P")
    with pytest.raises(Invalid, match="Turn that off first"):
        delete_process(any_site, team.root, "P")
    team.ask(team.bob, "turn_off")
    with pytest.raises(Forbidden, match="You have edited"):
        team.approve(team.ann, "turn_off")
    team.approve(team.root, "turn_off")
    delete_process(any_site, team.ann, "P")


def test_without_a_second_admin_it_says_what_to_do(team):
    with_mail(team.site)
    approvals.require_approval(team.site, team.ann, "P")
    team.load(team.bob, SECOND)
    assert [each.name for each in team.ask(team.ann)] == ["root"]
    team.put(team.root, "field:memo", label="Cause")
    with pytest.raises(Invalid, match="Make someone else an admin under People"):
        team.ask(team.ann)
