import pytest

from engine.checks.quick import quick_findings
from engine.checks.thorough import check
from engine.scenarios.covering.marks import is_reminder
from engine.scenarios.explore.budget import DEFAULT_BUDGET, Budget
from engine.scenarios.explore.searching.search import explore
from engine.scenarios.explore.telling_apart.survey import Survey
from tests.engine.checks.designs import replayed
from tests.engine.checks.plain_search import PlainSearch, TooLarge
from tests.engine.checks.small_forms import small_form
from tests.engine.checks.small_lines import PlainLines, small_line
from tests.engine.checks.small_processes import FLAVOURS, small_process
from tests.engine.checks.small_tracks import FLAVOURS as TRACK_FLAVOURS
from tests.engine.checks.small_tracks import small_tracks
from tests.seeds import seeds

SEEDS = seeds(20)
MOST_STEPS = 8_000


def compare(process, plain, report):
    def places(code):
        return {finding.place for finding in report.findings if finding.code == code}

    assert report.complete
    marks = {mark for edge in explore(process, Budget(DEFAULT_BUDGET)).edges() for mark in edge.marks}
    assert {m for m in marks if not is_reminder(m)} == {m for m in plain.marks() if not is_reminder(m)}
    assert bool(places("automatic_loop")) == plain.has_a_loop()
    assert {int(place.key) for place in places("rule_broken")} == {
        r.number for r in plain.survey.rules if plain.breaks(r)
    }
    stuck, reported = plain.stuck_states(), {place.key for place in places("stuck")}
    assert reported <= stuck and bool(reported) == bool(stuck)
    assert places("condition_gap") == plain.gaps()
    sure, possible = plain.overlaps()
    assert sure <= places("condition_overlap") <= possible
    for key in process.fields:
        edited_in = {f.place.key for f in report.findings if f.code == "bypass_by_edit" and f"field:{key}" in f.about}
        assert plain.bypasses(key, True) <= edited_in
        assert not edited_in or edited_in <= plain.bypasses(key, False)


def compared(made, search, comparing=compare):
    """The reports of those of the seeds' processes that are sound, and small enough for the plain search."""
    reports = []
    for seed, process in made.items():
        if any(finding.severity == "error" for finding in quick_findings(process)):
            continue
        try:
            plain = search(process)
        except TooLarge:
            continue
        report = check(process)
        if any(not finding.scenario and finding.code != "not_proved" for finding in report.errors):
            continue
        try:
            comparing(process, plain, report)
        except AssertionError as error:
            error.add_note(f"Seed {seed}")
            raise
        reports.append(report)
    return reports


@pytest.mark.parametrize("flavour", FLAVOURS)
def test_the_findings_are_those_of_a_plain_search(flavour):
    made = {seed: small_process(seed, flavour) for seed in SEEDS}
    reports = compared(made, lambda process: PlainSearch(process, MOST_STEPS))
    codes = {finding.code for report in reports for finding in report.findings}
    assert len(reports) > len(SEEDS) / 3
    assert codes >= {"stuck", "rule_broken", "condition_gap", "condition_overlap", "unreachable"}


@pytest.mark.parametrize("flavour", TRACK_FLAVOURS)
def test_tracks_explored_one_at_a_time_give_the_findings_of_every_interleaving(flavour):
    made = {seed: small_tracks(seed, flavour) for seed in SEEDS[::2]}
    search = PlainLines if flavour == "lines" else PlainSearch
    assert len(compared(made, lambda process: search(process, MOST_STEPS // 2))) > len(SEEDS) / 8


@pytest.mark.parametrize("longer", [0, 1])
def test_lines_give_the_findings_of_a_plain_search_with_longer_ones(longer):
    made = {seed: small_line(seed) for seed in SEEDS[longer::2]}
    # Longer ones are too many for a plain search.
    short = {seed: p for seed, p in made.items() if Survey(p).lines.length <= (2 if "signers" in p.fields else 3)}
    assert len(compared(short, lambda process: PlainLines(process, MOST_STEPS // 2, longer))) > len(SEEDS) / 8


def compare_form(process, plain, report):
    """The search may add runs where a field is computed or bounded, but shows each error or says it is unsure."""
    if not plain.survey.ties.inexact:
        return compare(process, plain, report)

    def places(code):
        return {finding.place for finding in report.findings if finding.code == code}

    marks = {mark for edge in explore(process, Budget(DEFAULT_BUDGET)).edges() for mark in edge.marks}
    assert marks >= plain.marks()
    for finding in filter(lambda finding: finding.scenario, report.findings):
        replayed(process, finding)
    if report.complete:
        assert places("automatic_loop") or not plain.has_a_loop()
        assert {int(p.key) for p in places("rule_broken")} >= {r.number for r in plain.survey.rules if plain.breaks(r)}
        assert places("stuck") or not plain.stuck_states()
        assert plain.overlaps()[0] <= places("condition_overlap")
        for key in process.fields:
            bypasses = (f for f in report.findings if f.code == "bypass_by_edit" and f"field:{key}" in f.about)
            assert plain.bypasses(key, True) <= {finding.place.key for finding in bypasses}
    return None


def test_the_findings_about_a_form_are_those_of_a_plain_search():
    made = {seed: small_form(seed) for seed in range(2 * len(SEEDS))}
    reports = compared(made, lambda process: PlainSearch(process, MOST_STEPS), compare_form)
    assert len(reports) > len(SEEDS)
    assert sum(report.complete for report in reports) > 0.8 * len(reports)
