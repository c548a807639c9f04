from contextlib import suppress
from datetime import date
from random import Random

import pytest

from engine.insights.figures import StateFigures
from engine.insights.overlay import overlay_of
from engine.operations import insights
from engine.operations.access import CONSOLE
from engine.operations.designs.processes import open_process
from engine.operations.errors import Invalid, NotFound
from engine.operations.insights import insights_of, scope_of, simulated_figures
from engine.operations.people.users import set_active
from engine.operations.requests.redesigning.migration import migrate_requests
from engine.run.commands import Move
from engine.run.refusal import Refusal
from engine.store.insights import lives
from engine.store.requests.selection import Selection
from tests.engine.harness import one_state
from tests.live import Live
from tests.small_history import HOUR, PROCESS, pay_more, small_history


def figures(live, name="admin", **scope):
    return insights_of(live.site, live[name], scope_of(live.site, live[name], live.key, **scope)).figures


def hours(*amounts):
    return tuple(amount * HOUR for amount in amounts)


def test_the_figures_of_a_small_history(any_site, clock):
    found = figures(small_history(any_site, clock))
    assert found.statuses == {"open": 3, "complete": 2, "denied": 2}
    assert found.times == hours(9, 31)  # of 1, 6, 12 and 31
    assert found.states == {
        # Stays of 1, 1, 2, 2, 3, 4, 6 and 10 hours.
        "REVIEW": StateFigures(open=2, overdue=1, longest_wait=67 * HOUR, stays=8, late=1, times=hours(2.5, 10)),
        "REWORK": StateFigures(stays=3, times=hours(2, 3)),  # 1, 2 and 3
        "PAY": StateFigures(open=1, longest_wait=66 * HOUR, stays=3, times=hours(10, 20)),  # 4, 10 and 20
        "FILED": StateFigures(closed=1),  # A preset ending takes no time.
        "DONE": StateFigures(closed=2),
        "REFUSED": StateFigures(closed=1),
    }
    assert (found.slowest, found.overdue) == (None, 1)  # No state has ten stays.
    assert dict(found.traffic) == {
        ("REVIEW", "APPROVED", "PAY", "PAY"): 4,
        ("REVIEW", "RETURNED", "REWORK", "REWORK"): 3,
        ("REWORK", "RESENT", "previous", "REVIEW"): 3,
        ("PAY", "PAID", "DONE", "DONE"): 2,
        ("REVIEW", "REJECTED", "REFUSED", "REFUSED"): 1,
        ("PAY", "BOUNCED", "FILED.UNPAID", "FILED"): 1,
        ("FILED", "UNPAID", None, None): 1,
    }
    assert found.closings == [
        (("complete", "DONE", ("PAID", "")), 2),
        (("denied", "FILED", ("UNPAID", "NO_ACCOUNT")), 1),
        (("denied", "REFUSED", ("REJECTED", "TOO_DEAR")), 1),
    ]
    assert (found.reworked, found.loops) == (2, [(("REVIEW", "REWORK"), 2, 3)])
    assert {" ".join(path.states): (path.requests, path.times.median / HOUR) for path in found.paths} == {
        "REVIEW PAY DONE": (1, 12),
        "REVIEW REWORK REVIEW PAY DONE": (1, 31),
        "REVIEW REFUSED": (1, 1),
        "REVIEW PAY FILED": (1, 6),
    }


def test_a_version_or_a_period_narrows_every_figure_and_the_search_alike(any_site, clock):
    live = small_history(any_site, clock)
    assert (figures(live, version=1).total, figures(live, version=2).traffic) == (6, [])
    second_day = figures(live, first=date(2024, 1, 9), last=date(2024, 1, 9))
    assert second_day.statuses == {"open": 2}
    assert second_day.states["REVIEW"].times == hours(3, 10)  # of 1, 3 and 10
    assert figures(live, last=date(2024, 1, 7)).total == 0

    def found(**selection):
        return live.found("admin", selection=Selection(**selection))

    assert found(**scope_of(any_site, live["admin"], "P", 1, date(2024, 1, 9)).selection.given()) == [6, 5, 4]
    assert found(left="REVIEW", by="APPROVED", option="PAY", to="PAY") == [6, 5, 2, 1]
    assert (found(left="REWORK", to="REVIEW"), found(left="PAY", by="APPROVED")) == ([4, 2], [])
    assert found(ending="UNPAID.NO_ACCOUNT") == [6]
    assert sorted(found(path=path.digest) for path in figures(live).paths) == [[1], [2], [3], [6]]


def test_days_are_those_of_the_processes_time_zone(site, clock):
    live = Live(site, one_state("GO: {next: END}", "calendar: {timezone: Asia/Seoul}"))
    clock.advance(hours=6)  # Midnight in Seoul.
    live.start()
    assert (figures(live, last=date(2024, 1, 8)).total, figures(live, first=date(2024, 1, 9)).total) == (0, 1)


def test_people_are_told_only_of_what_they_may_see(any_site, clock):
    live = small_history(any_site, clock)
    own = figures(live, "other")
    assert (own.total, own.traffic, own.states) == (1, [], {"REVIEW": StateFigures(open=1, longest_wait=HOUR)})
    # One who paid or bounced three, and could decide a fourth.
    assert figures(live, "b1").statuses == {"complete": 2, "denied": 1, "open": 1}
    assert figures(live, "b1").states["REWORK"].stays == 1
    assert figures(live, "boss").total == 0
    assert insights_of(any_site, CONSOLE, scope_of(any_site, CONSOLE, "P")).figures.total == 0
    set_active(any_site, CONSOLE, "other", False)
    assert figures(live, "other").total == 0


@pytest.mark.parametrize("visible_to", ["[]", "[manager, field:owner]", "[group:BLUE, user:other]"])
def test_the_counts_are_of_exactly_the_requests_that_the_engine_shows(any_site, clock, visible_to):
    outcomes = """GO: {next: B, by: group:RED, when: {amount: {gt: 5}}}, STOP: {next: END, by: field:owner},
      BOTH: {next: END, needs: TWO}"""
    settings = f"visible_to: {visible_to}\nactions: {{TWO: {{by: group:BLUE, count: 2, not_by: field:owner}}}}"
    live, random = Live(any_site, one_state(outcomes, settings)), Random(1)
    names = sorted(live.actors)
    for _ in range(25):
        data = {"amount": random.randrange(10), "owner": random.choice(names)}
        stored = live.start(random.choice(names), data=data)
        for name in random.sample(names, 2):
            with suppress(Refusal, NotFound):
                live.decide(stored, name, random.choice(["GO", "STOP", "BOTH"]))
    counts = {name: figures(live, name).total for name in names}
    assert counts == {name: len(live.found(name)) for name in names}
    assert len(set(counts.values())) > 3


def test_a_reader_costs_the_lives_that_they_see_or_the_rest_whichever_are_fewer(any_site, monkeypatch):
    def read_for(name):
        read.clear()
        found = insights_of(any_site, live[name], scope_of(any_site, live[name], live.key), by="month")
        assert found.figures.total == sum(line.requests for line in found.breakdown.lines) == len(live.found(name))
        return found.figures.total, len(read)

    live, read, decode = Live(any_site, one_state("GO: {next: END, by: group:RED}")), [], lives._decode
    monkeypatch.setattr(lives, "_decode", lambda content: read.append(content) or decode(content))
    for name in ["requester"] * 9 + ["other"] * 2:
        live.start(name)
    assert [read_for(name) for name in ("requester", "other", "b1", "admin")] == [(9, 2), (2, 2), (0, 0), (11, 0)]
    live.publish(one_state("GO: {next: END, by: group:RED}", "visible_to: group:BLUE"))
    live.start("other")
    assert read_for("b1") == (1, 1)
    migrate_requests(any_site, CONSOLE, "P", 1, 2, keep_votes=True)
    figures(live)
    monkeypatch.setattr(insights, "rows_only_under", None)
    assert read_for("b1") == (12, 0)


def test_reopening_moving_and_migrating(site, clock):
    states = one_state("GO: {next: END}").replace("{kind: complete}", "{kind: complete, outcomes: {AGAIN: {next: A}}}")
    live = Live(site, states)
    reopened, moved = live.start(), live.start()
    for outcome in ("GO", "AGAIN"):
        clock.advance(hours=2)
        live.decide(reopened, "admin", outcome)
    live.send(moved, Move("admin", "END", "Done by phone"))
    live.publish(states.replace("BACK", "RETURN"))
    migrate_requests(site, CONSOLE, "P", 1, 2, keep_votes=True)
    found = figures(live)
    assert found.closings == [(("complete", "END", ("", "")), 1)]
    assert found.states["END"].times is None  # Time spent closed is no stay.
    assert dict(found.traffic)["A", None, None, "END"] == 1
    assert figures(live, version=2).loops == [(("A", "END"), 1, 1)]


def test_an_outcome_that_stays_is_traffic_and_ends_no_stay(any_site, clock):
    outcomes = "NOTED: {stays: true, edit: amount}, GO: {next: END, after: 0, when: {amount: {gt: 5}}}"
    live = Live(any_site, one_state(outcomes))
    waiting, gone = (live.start(data={"amount": 1}) for _ in range(2))
    for stored, amount in ((waiting, 2), (gone, 9)):
        clock.advance(hours=1)
        live.decide(stored, "admin", "NOTED", data={"amount": amount})
    found = figures(live)
    assert dict(found.traffic) == {("A", "NOTED", None, None): 2, ("A", "GO", "END", "END"): 1}
    assert (found.states["A"].stays, found.states["A"].times, found.loops) == (1, hours(2, 2), [])
    assert overlay_of(live.process, found).notes["A.NOTED"] == "2 times"
    assert live.found("admin", selection=Selection(left="A", by="NOTED")) == [gone.id, waiting.id]
    assert live.found("admin", selection=Selection(left="A")) == [gone.id]


def test_the_overlay_names_the_diagrams_states_and_arrows(site, clock):
    live = small_history(site, clock)
    pay_more(live, clock)
    overlay = overlay_of(live.process, figures(live))
    assert overlay.marks == {"PAY": "slowest"}
    assert overlay.notes["REVIEW"] == "median 2.5 h\nof only 8 stays\n2 open, 2 overdue"
    assert overlay.notes["PAY"] == "median 10 h\n90% within 10 h\n1 open"
    assert [overlay.notes[key] for key in ("REWORK.RESENT>previous", "FILED.UNPAID")] == ["3 times", "1 time"]


@pytest.mark.parametrize("period", [(date(2024, 2, 1), date(2024, 1, 1)), (None, date.max), (date.min, None)])
def test_an_impossible_period_is_refused(site, period):
    live = Live(site, PROCESS)
    with pytest.raises(Invalid):
        figures(live, first=period[0], last=period[1])


def test_a_simulation_fills_every_figure_and_stores_nothing(site):
    live = Live(site, PROCESS)
    found = simulated_figures(open_process(site, CONSOLE, "P").design)
    assert 250 < found.total < 350 and set(found.states) == set(live.process.states)
    assert all((found.loops, found.paths, found.slowest, found.statuses["open"], found.states["REVIEW"].late))
    assert (("denied", "FILED", ("UNPAID", "NO_ACCOUNT"))) in dict(found.closings)
    assert overlay_of(live.process, found, simulated=True).notes["PAY"].startswith("Simulated")
    assert figures(live).total == 0
