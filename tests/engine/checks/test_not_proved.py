import pytest

from benchmarks import shapes
from benchmarks.explore import compiled
from engine.checks import thorough
from engine.checks.thorough import check
from tests.engine.checks.designs import design, one_state

COPYING = """
    fields: {word: {at_start: false}}
    activities: {COPY: {type: set_field, field: word, value: "{actor}"}}
    states:
      A:
        kind: start
        outcomes: {GO: {when: {word: {eq: Boss}}, ends: complete}, SAY: {stays: true, then: COPY}}
"""


def only_finding(report):
    [finding] = report.findings
    assert (finding.code, finding.severity, finding.plain()["where"]) == ("not_proved", "error", "process")
    assert not report.complete
    return finding


def test_what_the_search_cannot_foresee_is_said_and_proves_nothing():
    assert "Copy can copy into Word" in only_finding(check(design(COPYING))).message


@pytest.mark.parametrize("budget", [0, 30, 300, 3000, 9000])
def test_a_search_cut_short_says_so_and_claims_nothing(budget):
    for process in map(compiled, (shapes.chain(200), shapes.conditional(50, 10))):
        assert "budget" in only_finding(check(process, budget=budget)).message


def test_a_search_that_crashes_proves_nothing(monkeypatch):
    def crash(*_):
        raise RecursionError

    monkeypatch.setattr(thorough, "explore", crash)
    assert "failed" in only_finding(check(design(one_state()))).message


def test_accepting_one_gap_does_not_accept_another():
    process = design(f'{COPYING}    intended: [{{finding: not_proved, about: "activity:COPY", why: Tried}}]')
    report = check(process)
    assert ([(each.severity, each.why) for each in report.findings], report.complete) == ([("warning", "Tried")], False)
    only_finding(check(process, budget=100))


def test_an_activity_that_nothing_runs_leaves_no_gap():
    assert check(design(COPYING.replace(", then: COPY", ""))).complete
