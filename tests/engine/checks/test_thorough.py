import pytest

from benchmarks.explore import chain, conditional
from engine.checks.thorough import check
from engine.definition.compile import compile_document
from engine.examples import examples
from engine.formats.process_file import read_file
from tests.engine.checks.designs import CASES, design


def test_no_error_in_the_examples_and_cases():
    for document in (*examples(), *map(read_file, CASES.glob("*.yaml"))):
        for process in compile_document(document).values():
            report = check(process)
            assert report.complete
            assert [finding for finding in report.findings if finding.severity == "error"] == []


def test_what_the_search_cannot_foresee_is_said_and_proves_nothing():
    report = check(
        design("""
            fields: {word: {at_start: false}}
            activities: {COPY: {type: set_field, field: word, value: "{note}"}}
            states:
              A:
                kind: start
                outcomes: {GO: {when: {word: {eq: please}}, ends: complete}, SAY: {stays: true, then: COPY}}
        """)
    )
    assert (report.findings, report.complete) == ([], False)
    assert "Copy can copy into Word" in report.not_covered


def test_50_states_with_10_condition_fields_fit_the_default_budget():
    assert check(conditional(50, 10)) == ([], True, "")


@pytest.mark.parametrize("budget", [0, 30, 300, 3000, 9000])
def test_a_search_cut_short_says_so_and_claims_nothing(budget):
    for process in (chain(200), conditional(50, 10)):
        report = check(process, budget=budget)
        assert (report.findings, report.complete) == ([], False)
        assert "budget" in report.not_covered
