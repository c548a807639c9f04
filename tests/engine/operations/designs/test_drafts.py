"""Drafts in their tables: saved by difference, loaded whole, and undone."""

import random

import pytest

from engine.definition.spec.places import SECTIONS, Place, siblings
from engine.formats.process_file import read_file
from engine.operations.access import CONSOLE
from engine.operations.designs import drafts
from engine.operations.designs.library import read_library
from engine.operations.designs.library_edits import reword_item, wording_seen
from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import import_document
from engine.operations.designs.undo import reverse_edit
from engine.operations.errors import Conflict, Forbidden
from engine.operations.people.accounts import add_user
from engine.operations.site import Site
from engine.scenarios.playing.runner import run_scenarios
from tests.random_processes import random_document

EVERYTHING = read_file("tests/studio/editor/parts/everything.yaml")
PURCHASE = read_file("tests/cases/purchase.yaml")


def stored(site, key):
    """Read by a site that has nothing cached."""
    return open_process(Site(site.home, site.database), CONSOLE, key).design


def reverse(site, actor, key, redo=False):
    opened = open_process(site, actor, key)
    reverse_edit(site, actor, key, (opened.redo if redo else opened.undo).id, redo=redo)


def test_every_setting_comes_back_from_the_tables(any_site):
    import_document(any_site, CONSOLE, EVERYTHING)
    assert stored(any_site, "ALL").document.plain() == EVERYTHING.only(["ALL"]).plain()


def test_one_random_draft_saved_over_another_is_stored_as_it_is(site):
    for seed in range(25):
        (imported,) = import_document(site, CONSOLE, random_document(seed)).processes
        assert stored(site, imported.design.key).text == imported.design.text


def test_random_edits_are_stored_undone_and_redone(any_site):
    site, chance = any_site, random.Random(1)
    import_document(site, CONSOLE, EVERYTHING)
    texts = [stored(site, "ALL").text]
    while len(texts) < 20:
        spec = open_process(site, CONSOLE, "ALL").design.spec
        places = [Place(section, key) for section in SECTIONS for key in siblings(spec, Place(section))]
        place = chance.choice(
            places + [Place("state", key, name) for key in spec.states for name in spec.states[key].outcomes]
        )
        if chance.random() < 0.5:
            drafts.delete_part(site, CONSOLE, "ALL", place)
        else:
            drafts.move_part(site, CONSOLE, "ALL", place, chance.randrange(3))
        text = stored(site, "ALL").text
        assert text == open_process(site, CONSOLE, "ALL").design.text
        texts += [text] * (text != texts[-1])
    for redo, expected in ((False, texts[-2::-1]), (True, texts[1:])):
        for text in expected:
            reverse(site, CONSOLE, "ALL", redo)
            assert stored(site, "ALL").text == text


def test_undo_takes_back_what_the_edit_added_to_the_library(site):
    import_document(site, CONSOLE, PURCHASE)
    before = read_library(site, CONSOLE).plain()
    drafts.edit_draft(
        site, CONSOLE, "PURCHASE", Place("state"), lambda bench: Place("state", bench.state_named("Tpyo!"))
    )
    edit = open_process(site, CONSOLE, "PURCHASE").undo.id
    reverse(site, CONSOLE, "PURCHASE")
    assert read_library(Site(site.home, site.database), CONSOLE).plain() == before
    reverse(site, CONSOLE, "PURCHASE", redo=True)
    assert stored(site, "PURCHASE").process.states["TPYO"].label == "Tpyo!"
    drafts.delete_part(site, CONSOLE, "PURCHASE", Place("state", "REWORK"))
    with pytest.raises(Conflict):
        reverse_edit(site, CONSOLE, "PURCHASE", edit)


def test_undo_keeps_wording_that_the_library_has_changed_since(site):
    import_document(site, CONSOLE, PURCHASE)
    drafts.delete_part(site, CONSOLE, "PURCHASE", Place("state", "REWORK"))
    reword_item(
        site, CONSOLE, "state", "REVIEW", "First look", "", wording_seen(read_library(site, CONSOLE), "state", "REVIEW")
    )
    reverse(site, CONSOLE, "PURCHASE")
    assert stored(site, "PURCHASE").process.states["REVIEW"].label == "First look"


@pytest.mark.parametrize("place", ["REVIEW", "BOARD_VOTE", "REVIEW.RETURNED", "everywhere:WITHDRAW"])
def test_a_changed_key_is_followed_everywhere_and_can_be_undone(any_site, place):
    site, place = any_site, Place.read(place)
    import_document(site, CONSOLE, PURCHASE)
    before = stored(site, "PURCHASE").text
    drafts.edit_draft(site, CONSOLE, "PURCHASE", place, lambda bench: bench.change_key(place, "FRESH"))
    renamed = stored(site, "PURCHASE")
    assert not any(f'{mark}{place.own_key}"' in renamed.text for mark in '":.')
    assert [result.message for result in run_scenarios(renamed.process)] == [""] * 6
    reverse(site, CONSOLE, "PURCHASE")
    assert stored(site, "PURCHASE").text == before


def test_an_import_is_all_or_nothing(site):
    document = read_file("tests/cases/job-applications.yaml")
    import_document(site, CONSOLE, document.only(["TECHNICAL_JOB_APPLICATION"]))
    designer = add_user(site, CONSOLE, "designer", "correct horse", designer=True)
    with pytest.raises(Forbidden):
        import_document(site, designer, document)
    assert [report.effect for report in import_document(site, CONSOLE, document).processes] == ["added", "unchanged"]
