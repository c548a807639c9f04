import pytest

from engine.definition.compile import compile_document
from engine.definition.document import Document
from engine.definition.keys import fold
from engine.definition.library import LEVELS
from engine.definition.merge import completed, merge
from engine.formats.process_file import read_document, write_document
from tests.engine.harness import document
from tests.random_processes import KEY, random_document, random_file


def lower_case(data):
    if isinstance(data, dict):
        return {key.lower(): value if key == "label" else lower_case(value) for key, value in data.items()}
    return [item.lower() for item in data]


@pytest.fixture(scope="module")
def imports():
    """(a site's library, a file with the same keys but other labels, qualifiers and spellings)."""
    libraries = (random_file(1000 + seed)["library"] for seed in range(60))
    sites = (lower_case(library) if number % 2 else library for number, library in enumerate(libraries))
    return [
        (completed(Document(format=1, library=site)).library, random_document(seed)) for seed, site in enumerate(sites)
    ]


def as_users_meet_it(document):
    return [
        (
            (fold(state.key), state.label, fold(key), outcome.label, outcome.ends, outcome.everywhere),
            [(fold(qualifier.key), qualifier.label) for qualifier in outcome.qualifiers.values()],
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
