from pathlib import Path

import pytest

import engine.examples
from engine.definition.compile import compile_document
from engine.definition.editing.merge import merge
from engine.definition.spec.library import Library
from engine.definition.spec.places import part_at
from engine.definition.spec.references import references
from engine.examples import examples
from engine.formats.process_file import read_file
from engine.scenarios.playing.runner import run_scenarios

CASES = Path(__file__).parents[2] / "cases"
PROCESSES = [process for document in examples() for process in compile_document(document).values()]


def installed():
    site = Library()
    for document in examples():
        merged = merge(site, document)
        site = merged.library
        yield document, merged


def test_every_bundled_file_is_an_example():
    assert len(examples()) == len(list(Path(engine.examples.__file__).parent.glob("*.yaml")))


@pytest.mark.parametrize("process", PROCESSES, ids=lambda process: process.key)
def test_an_example_is_described_and_passes_its_scenarios(process):
    results = run_scenarios(process)
    assert process.spec.description
    assert len(results) >= 3
    assert [(result.name, result.message) for result in results if not result.passed] == []


@pytest.mark.parametrize("process", PROCESSES, ids=lambda process: process.key)
def test_an_example_names_only_what_exists(process):
    assert [each for each in references(process.spec) if part_at(process.spec, each.target) is None] == []


def test_the_examples_share_one_library_without_overriding_it():
    for document, merged in installed():
        assert merged.processes == document.processes


def test_common_outcomes_pass_no_qualifiers_on_to_new_processes():
    *_, (_, last) = installed()
    assert [key for key, item in last.library.outcomes.items() if item.qualifiers] == ["WILL_NOT_CHANGE", "등록_불가"]


def test_the_job_applications_have_the_transitions_of_the_case_file():
    def transitions(document):
        return [
            (process.key, state.key, key, outcome.disabled, outcome.ends, [option.path for option in outcome.options])
            for process in compile_document(document).values()
            for state in process.states.values()
            for key, outcome in state.outcomes.items()
        ]

    assert transitions(examples()[0]) == transitions(read_file(CASES / "job-applications.yaml"))
