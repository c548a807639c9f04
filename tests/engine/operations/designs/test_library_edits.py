"""Changes made in the library itself, and taking them back."""

import random
from contextlib import suppress

import pytest

from engine.definition.spec.library import CHILD_LEVEL, LEVELS
from engine.definition.spec.places import Place
from engine.operations.access import CONSOLE
from engine.operations.designs import drafts, library_edits
from engine.operations.designs.library import read_library, reversible_edits
from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import import_document
from engine.operations.designs.undo import reverse_edit
from engine.operations.errors import Conflict, Forbidden, Invalid
from engine.operations.people.accounts import add_user
from engine.operations.site import Site
from tests.engine.harness import document, one_state

LIBRARY = "{states: {SPARE: {outcomes: [NO, IDLE]}}, outcomes: {NO: {qualifiers: [COST, RISK]}}}"
FILE = document(one_state("NO: {next: END, qualifiers: {RISK: {child_disabled: true}}}, YES: {next: B}"), LIBRARY)


@pytest.fixture
def ann(site):
    """She owns the process P."""
    ann = add_user(site, CONSOLE, "ann", "correct horse", designer=True)
    import_document(site, ann, FILE)
    return ann


@pytest.fixture
def bob(site):
    return add_user(site, CONSOLE, "bob", "correct horse", designer=True)


def reverse(site, actor, redo=False):
    library_edits.reverse_library_edit(site, actor, reversible_edits(site, actor)[redo].id, redo=redo)


def rename(site, actor, level, key, label):
    seen = library_edits.wording_seen(read_library(site, actor), level, key)
    library_edits.reword_item(site, actor, level, key, label, "", seen)


def stored(site):
    """The library and the process's outcomes, read by a site that has nothing cached."""
    design = open_process(Site(site.home, site.database), CONSOLE, "P").design
    return design.library.plain(), {key: o.plain() for key, o in design.spec.states["A"].outcomes.items()}


def offered(site):
    return list(open_process(site, CONSOLE, "P").design.process.states["A"].outcomes["NO"].qualifiers)


def edit_at_random(site, chance):
    library, name = read_library(site, CONSOLE), f"Name {chance.randrange(6)}"
    level = chance.choice(LEVELS)
    key = chance.choice(list(library.items_at(level)))
    edits = [(library_edits.add_item, name), (library_edits.delete_item, key), (rename, key, name)]
    if level in CHILD_LEVEL:
        edits += [(library_edits.add_child, key, name, chance.choice([[], ["P"]]))] * 2
    for child in library.item(level, key).children:
        edits += [(library_edits.move_child, key, child, None), (library_edits.move_child, key, child, 0)]
    edit, *arguments = chance.choice(edits)
    with suppress(Invalid):
        edit(site, CONSOLE, level, *arguments)


def test_random_edits_are_undone_and_redone(site, ann):
    chance, seen = random.Random(2), [stored(site)]
    while len(seen) < 25:
        edit_at_random(site, chance)
        seen += [now] if (now := stored(site)) != seen[-1] else []
    for redo, expected in ((False, seen[-2::-1]), (True, seen[1:])):
        for state in expected:
            reverse(site, CONSOLE, redo)
            assert stored(site) == state


@pytest.mark.parametrize(("ticked", "offers"), [([], ["COST"]), (["P"], ["COST", "TYPO"])])
def test_undoing_a_qualifier_leaves_no_trace_in_the_drafts(site, ann, ticked, offers):
    before = stored(site)
    library_edits.add_child(site, ann, "outcome", "NO", "Typo", ticked)
    reverse(site, ann)
    assert stored(site) == before
    reverse(site, ann, redo=True)
    assert offered(site) == offers


def test_a_qualifier_that_someone_else_adds_is_not_offered_and_does_not_stop_the_owners_undo(site, ann, bob):
    drafts.delete_part(site, ann, "P", Place.read("A.YES"))
    library_edits.add_child(site, bob, "outcome", "NO", "Theirs", ["P"])
    reverse_edit(site, ann, "P", open_process(site, ann, "P").undo.id)
    assert (list(stored(site)[1]), offered(site)) == (["NO", "YES"], ["COST"])


def test_undo_takes_back_only_ones_own_edit_and_keeps_later_ones(site, ann, bob):
    library_edits.add_child(site, ann, "state", "SPARE", "Hers")
    library_edits.add_child(site, bob, "state", "SPARE", "His")
    rename(site, bob, "state", "SPARE", "Extra")
    reverse(site, ann)
    assert stored(site)[0]["states"]["SPARE"] == {"label": "Extra", "outcomes": ["NO", "IDLE", "HIS"]}
    rename(site, ann, "state", "SPARE", "Reserve")
    with pytest.raises(Conflict, match="Reserve has been changed since"):
        reverse(site, bob)


def test_undo_changes_nothing_that_a_process_has_come_to_use(site, ann, bob):
    library_edits.add_item(site, bob, "state", "Fresh")
    drafts.edit_draft(site, ann, "P", Place("state"), lambda bench: Place("state", bench.state_named("Fresh")))
    with pytest.raises(Invalid, match="cannot be deleted"):
        reverse(site, bob)
    rename(site, bob, "state", "SPARE", "Extra")
    drafts.edit_draft(site, ann, "P", Place("state"), lambda bench: Place("state", bench.state_named("Extra")))
    with pytest.raises(Forbidden):
        reverse(site, bob)


def test_a_qualifier_is_taken_out_only_where_no_process_inherits_it(site, ann):
    with pytest.raises(Invalid, match="offers Cost"):
        library_edits.move_child(site, ann, "outcome", "NO", "COST", None)
    library_edits.move_child(site, ann, "outcome", "NO", "RISK", None)
    library_edits.delete_item(site, ann, "qualifier", "RISK")
    assert (offered(site), stored(site)[1]["NO"]) == (["COST"], {"next": "END"})
