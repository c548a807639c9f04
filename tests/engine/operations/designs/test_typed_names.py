"""A typed name means what is called so today, whatever a key still says."""

import pytest

from engine.definition.spec.places import Place
from engine.operations.access import CONSOLE
from engine.operations.designs.drafts import edit_draft
from engine.operations.designs.library_edits import add_item
from engine.operations.designs.processes import create_process, open_process
from engine.operations.designs.undo import reverse_edit

OLD, NEW = "Team lead check", "Works council"
AT = Place("state", "TEAM_LEAD_CHECK")


def labels(site, key):
    return [state.label for state in open_process(site, CONSOLE, key).design.process.states.values()]


def rename(site, key):
    def change(bench):
        bench.put(AT, {"kind": "start", **bench.reword(AT, {"label": NEW})})
        return AT

    edit_draft(site, CONSOLE, key, AT, change)


def reverse(site, key, redo=False):
    opened = open_process(site, CONSOLE, key)
    reverse_edit(site, CONSOLE, key, (opened.redo if redo else opened.undo).id, redo=redo)


@pytest.mark.parametrize("typed", [OLD, "TEAM_LEAD_CHECK"])
def test_a_renamed_states_old_name_makes_a_new_state(site, typed):
    rename(site, create_process(site, CONSOLE, "A", steps=(OLD, "Done")))
    assert add_item(site, CONSOLE, "state", typed) != AT.key
    assert labels(site, create_process(site, CONSOLE, "B", steps=(typed, "Done"))) == [typed, "Done"]


@pytest.mark.parametrize("is_shared", [False, True])
def test_it_does_in_the_same_process_too(site, is_shared):
    for label in "AB"[: 1 + is_shared]:
        create_process(site, CONSOLE, label, steps=(OLD, "Done"))
    rename(site, "A")
    edit_draft(site, CONSOLE, "A", AT, lambda bench: Place("state", bench.destination_named(OLD)))
    assert labels(site, "A") == [NEW, "Done", OLD]


def test_undoing_a_renaming_that_a_copy_has_taken_up_gives_the_old_name_here(site):
    rename(site, create_process(site, CONSOLE, "A", steps=(OLD, "Done")))
    create_process(site, CONSOLE, "B", like=open_process(site, CONSOLE, "A").design)
    reverse(site, "A")
    assert (labels(site, "A")[0], labels(site, "B")[0]) == (OLD, NEW)
    reverse(site, "A", redo=True)
    assert (labels(site, "A")[0], labels(site, "B")[0]) == (NEW, NEW)
