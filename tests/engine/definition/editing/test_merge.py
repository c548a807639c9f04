import random

import pytest

from engine.definition.compile import compile_document
from engine.definition.editing.merge import completed, merge
from engine.definition.keys import fold
from engine.definition.spec.document import Document
from engine.definition.spec.library import LEVELS
from engine.formats.process_file import read_document, write_document
from tests.engine.harness import document
from tests.random_processes import KEY, OUTCOMES, QUALIFIERS, random_file


def lower_case(data):
    if isinstance(data, dict):
        return {
            key.lower(): value if key in ("label", "description") else lower_case(value) for key, value in data.items()
        }
    return [item.lower() for item in data]


def described(library, chance):
    """The same library, with a description on about half of the items that a random file can have."""
    keys = {"states": ("S0", "S1", "CLOSED"), "outcomes": OUTCOMES, "qualifiers": QUALIFIERS}
    for level, names in keys.items():
        for key in (name for name in names if chance.random() < 0.5):
            library.setdefault(level, {}).setdefault(key, {})["description"] = chance.choice(["this", "that"])
    return library


@pytest.fixture(scope="module")
def imports():
    """(a site's library, a file with the same keys but other wording, qualifiers and spellings)."""
    pairs, chance = [], random.Random(0)
    for seed in range(60):
        site, file = described(random_file(1000 + seed)["library"], chance), random_file(seed)
        described(file["library"], chance)
        site = Document(format=1, library=lower_case(site) if seed % 2 else site)
        pairs.append((completed(site).library, completed(Document(**file))))
    return pairs


def as_users_meet_it(document):
    return [
        (
            [(fold(each.key), each.label, each.description) for each in (state, outcome, *outcome.qualifiers.values())],
            (outcome.ends, outcome.everywhere),
            [(fold(option.path), option.leads_to) for option in outcome.options],
        )
        for state in compile_document(document)[KEY].states.values()
        for key, outcome in state.while_open.items()
    ]


def exported(document):
    return write_document(document.only(document.processes))


def test_a_file_behaves_and_reads_the_same_on_any_site(imports):
    for site, file in imports:
        assert as_users_meet_it(merge(site, file)) == as_users_meet_it(file)


def test_the_library_only_grows_and_no_outcome_of_the_site_gains_a_qualifier(imports):
    for site, file in imports:
        grown = merge(site, file).library
        for level in LEVELS:
            for key, item in site.items_at(level).items():
                after = grown.items_at(level)[key]
                assert after.with_children(after.children[: len(item.children)]) == item
                assert level == "state" or after == item


def test_merging_twice_changes_nothing(imports):
    for site, file in imports:
        once = merge(site, file)
        assert write_document(merge(once.library, file)) == write_document(once)
        assert write_document(merge(once.library, once)) == write_document(once)


def test_export_import_export_gives_the_same_bytes_on_a_new_site_and_on_the_same_one(imports):
    for site, file in imports:
        for there in (file, merge(site, file)):
            first = exported(there)
            again = read_document(first)
            assert exported(again) == exported(merge(there.library, again)) == first


def test_what_a_process_lists_is_added_to_the_library():
    library = document("states: {A: {outcomes: {NO: {qualifiers: OURS}}}}").library
    assert library.plain() == {
        "states": {"A": {"outcomes": ["NO"]}},
        "outcomes": {"NO": {}},
        "qualifiers": {"OURS": {}},
    }


def test_differences_from_the_site_become_contexts():
    site = document("states: {}", "{outcomes: {NO: {label: Nay, qualifiers: THEIRS}}}").library
    file = document("states: {A: {outcomes: [no]}}", "{outcomes: {no: {qualifiers: OURS}}}")
    assert merge(site, file).processes["P"].states["A"].plain() == {
        "outcomes": {"NO": {"label": "No", "qualifiers": {"OURS": {}, "THEIRS": {"child_disabled": True}}}}
    }


def test_an_export_carries_only_the_library_items_that_it_uses():
    file = document("states: {A: {outcomes: [NO]}}", "{states: [A, UNUSED], outcomes: {NO: {qualifiers: WHY}, X: {}}}")
    assert [list(file.only(["P"]).library.items_at(level)) for level in LEVELS] == [["A"], ["NO"], ["WHY"]]
