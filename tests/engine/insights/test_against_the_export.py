"""Every figure equals a count over the exported rows: for any reader, period and version, as requests keep changing."""

from collections import Counter, defaultdict
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import pairwise
from math import ceil
from random import Random
from statistics import mean, median
from zoneinfo import ZoneInfo

import pytest

from engine.insights.breakdowns import WITHHELD
from engine.insights.facts import loops_in
from engine.insights.words import decision_words, heading_words, qualifier_words, state_words
from engine.operations import counting, insights
from engine.operations.access import CONSOLE
from engine.operations.errors import NotFound
from engine.operations.insights import broken_down, insights_of, scope_of
from engine.operations.requests.redesigning.migration import migrate_requests
from engine.operations.requests.timers import fire_due_timers
from engine.run.commands import Move
from engine.run.refusal import Refusal
from engine.store.requests.selection import Selection
from tests.engine.operations.data_out.test_exporting import records
from tests.live import Live

ZONE = ZoneInfo("America/New_York")
PROCESS = """
calendar: {timezone: America/New_York, hours: "09:00-12:00, 13:00-17:00", closed: [2024-03-06]}
fields:
  amount: {type: number}
  salary: {type: number, visible_to: [requester, group:BLUE]}
  sizes: {type: choice, choices: [S, M, L], multiple: true}
  memo: {}
states:
  REVIEW:
    kind: start
    by: group:RED
    due_in: 1bd
    outcomes:
      APPROVED: {next: PREPARE}
      RETURNED: {next: REWORK}
      NOTED: {stays: true, edit: amount}
      REJECTED: {next: REFUSED, qualifiers: [TOO_DEAR]}
  REWORK: {by: requester, outcomes: {RESENT: {next: previous}, LAPSED: {after: 3d, ends: cancelled}}}
  PREPARE:
    tracks:
      KIT:
        states:
          ORDER: {kind: start, by: group:BLUE, due_in: 9h, outcomes: {ORDERED: {next: FIT}}}
          FIT: {by: group:RED, outcomes: {FITTED: {ends: complete}, WRONG: {next: ORDER}}}
      DESK:
        states:
          ORDER: {kind: start, by: group:BLUE, outcomes: {FOUND: {ends: complete}, NONE: {ends: denied}}}
    outcomes:
      READY: {after: 0, when: {tracks: {all: complete}}, next: DONE}
      FAILED: {after: 0, when: {tracks: {any: denied}}, next: REVIEW}
  DONE: {kind: complete}
  REFUSED: {kind: denied, outcomes: {REOPENED: {by: requester, next: REVIEW}}}
"""
DECISIONS = [
    *(("r1", "APPROVED"), ("r2", "APPROVED"), ("r1", "RETURNED"), ("r2", "NOTED"), ("r1", "REJECTED")),
    *((name, outcome) for name in ("requester", "other") for outcome in ("RESENT", "REOPENED")),
    *(("b1", "KIT/ORDERED"), ("r2", "KIT/FITTED"), ("r1", "KIT/FITTED"), ("r1", "KIT/WRONG")),
    *(("b1", "DESK/FOUND"), ("b1", "DESK/FOUND"), ("b1", "DESK/NONE")),
]


def live_a_little(live, clock, random, started, rounds):
    for _ in range(rounds):
        # Close together, so that a median has neighbours in its range.
        clock.advance(hours=random.choice([0, 0, 0, 1, 14]), seconds=random.randrange(90))
        fire_due_timers(live.site, 50)
        if not started or random.random() < 0.2:
            data = {"amount": f"{random.randrange(-99, 9999)}e-1", "salary": random.choice(["1" * 35, "0.01"])}
            data |= {"sizes": random.sample("SML", 2), "memo": random.choice(["a", "A", "b c"])}
            kept = {key: value for key, value in data.items() if random.random() < 0.8}
            started.append(live.start(random.choice(["requester", "other"]), data=kept))
            continue
        stored = random.choice(started[-8:])
        with suppress(Refusal):
            if random.random() < 0.04:
                live.send(stored, Move("admin", random.choice(["DONE", "REWORK"]), "By phone"))
        for name, outcome in random.sample(DECISIONS, len(DECISIONS)):
            with suppress(Refusal, NotFound):
                data = {"amount": random.randrange(500)} if outcome == "NOTED" else None
                live.decide(stored, name, outcome, data=data, qualifier="TOO_DEAR" if outcome == "REJECTED" else None)
                break


def moment(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def between(began, ended, working):
    if not working:
        return max((ended - began).total_seconds(), 0)
    days = [began.date() + timedelta(number) for number in range(-1, (ended - began).days + 2)]
    days = [day for day in days if day.weekday() < 5 and day != date(2024, 3, 6)]
    spans = [[datetime.combine(day, time(h), ZONE) for h in hours] for day in days for hours in ((9, 12), (13, 17))]
    return sum(max(min(ended, b).timestamp() - max(began, a).timestamp(), 0) for a, b in spans)


def times(seconds):
    return (median(seconds), sorted(seconds)[ceil(0.9 * len(seconds)) - 1]) if seconds else None


class Exported:
    def __init__(self, live, name, selection, working, now):
        self.working, self.now = working, now
        self.requests = {row["Request"]: row for row in records(live, "requests.csv", name, selection=selection)}
        self.visits = records(live, "visits.csv", name, selection=selection)
        self.running = [row for row in self.visits if not row["Ended (UTC)"]]
        self.overdue = [row for row in self.running if row["Due (UTC)"] and moment(row["Due (UTC)"]) < now]
        self.closed = [row for row in self.requests.values() if row["Closed (UTC)"]]

    def span(self, row, began):
        """From one of a visit's moments to when the request left it or closed."""
        ended = moment(row["Began (UTC)"]) + timedelta(seconds=int(row["Stay (seconds)"]))
        return between(moment(row[began]), ended, self.working)

    def to_close(self, requests):
        rows = [row for row in requests if row["Closed (UTC)"]]
        return [between(moment(row["Started (UTC)"]), moment(row["Closed (UTC)"]), self.working) for row in rows]

    def stays(self, visits):
        """How long each took, how many had a due date, and by how much the late ones were."""
        stays = [row for row in visits if row["Stay (seconds)"]]
        seconds = [self.span(row, "Began (UTC)") for row in stays]
        assert seconds == [int(row["Stay (working seconds)" if self.working else "Stay (seconds)"]) for row in stays]
        due = [row for row in stays if row["Due (UTC)"]]
        allowed = [(moment(row["Due (UTC)"]) - moment(row["Began (UTC)"])).total_seconds() for row in due]
        late = [row for row, most in zip(due, allowed, strict=True) if int(row["Stay (seconds)"]) > most]
        return seconds, len(due), [self.span(row, "Due (UTC)") for row in late]

    def path(self, request):
        return tuple(row["State"] for row in self.visits if row["Request"] == request and not row["Track"])

    def loops(self, request):
        ways, found = defaultdict(list), []
        for row in self.visits:
            if row["Request"] == request:
                ways[row["Track"]].append(row["State"])
                found += () if row["Next state"] else loops_in(ways.pop(row["Track"]))
        return found


def check_figures(figures, rows, process):
    def labels(states):
        return tuple(state_words(process, key) for key in states)

    assert figures.statuses == Counter(row["Status"] for row in rows.requests.values())
    assert figures.times == times(rows.to_close(rows.closed))
    assert figures.overdue == len({row["Request"] for row in rows.overdue})
    days = Counter((moment(r["Started (UTC)"]).astimezone(ZONE).date(), r["Status"]) for r in rows.requests.values())
    assert {(day, status): n for day, counts in figures.started.items() for status, n in counts.items()} == days
    assert set(labels(figures.states)) == {row["State"] for row in rows.visits}
    for label, state in zip(labels(figures.states), figures.states.values(), strict=True):
        seconds, _, late = rows.stays([row for row in rows.visits if row["State"] == label])
        waits = [between(moment(r["Began (UTC)"]), rows.now, rows.working) for r in rows.running if r["State"] == label]
        assert (state.stays, state.times, state.late) == (len(seconds), times(seconds), len(late))
        assert (state.open, state.longest_wait) == (len(waits), max(waits, default=None))
        assert [state.overdue, state.closed] == [
            sum(r["State"] == label for r in x) for x in (rows.overdue, rows.closed)
        ]
    traffic = Counter()
    for row in rows.visits:
        ways = [(each, "") for each in (*row["Outcomes that stayed"].split(", "), row["Ending before it was reopened"])]
        for outcome, following in (*ways, (row["Outcome"], row["Next state"])):
            traffic[row["State"], outcome, following] += outcome not in ("", "Stopped with its track")
    for (state, outcome, _, following), count in figures.traffic:
        way = decision_words(process, state, outcome), state_words(process, following) if following else ""
        traffic[(state_words(process, state), *way)] -= count
    assert not any(traffic.values())
    assert Counter((r["Status"], r["State"], r["Outcome"], r["Qualifier"]) for r in rows.closed) == {
        (status, *labels([key]), decision_words(process, key, why[0]), qualifier_words(process, key, why[1])): count
        for (status, key, why), count in figures.closings
    }
    paths = Counter(rows.path(row["Request"]) for row in rows.closed)
    assert [path.requests for path in figures.paths] == [count for _, count in paths.most_common(10)]
    for path in figures.paths:
        took = [row for row in rows.closed if rows.path(row["Request"]) == labels(path.states)]
        assert (path.requests, path.times) == (len(took), times(rows.to_close(took)))
    loops = [rows.loops(request) for request in rows.requests]
    assert figures.reworked == sum(map(bool, loops))
    assert {labels(loop.states): loop[1:] for loop in figures.loops} == {
        loop: (sum(loop in each for each in loops), sum(each.count(loop) for each in loops))
        for some in loops
        for loop in some
    }


def band(text):
    edges = [factor * 10**power for power in range(40) for factor in (1, 2, 5)]
    if not text or Decimal(text) < 1:
        return text and ("< 0" if Decimal(text) < 0 else "0 – 1")
    return next(f"{a:,} – {b:,}" for a, b in pairwise(edges) if Decimal(text) < b)


OF_A_REQUEST = {
    "month": lambda row: [f"{moment(row['Started (UTC)']).astimezone(ZONE):%Y-%m}"],
    "version": lambda row: [f"Version {row['Version']}"],
    "requester": lambda row: [row["Requester"]],
    "field:amount": lambda row: [band(row["Amount"])],
    "field:salary": lambda row: [band(row["Salary"])],
    "field:sizes": lambda row: row["Sizes"].split(", "),
    "field:memo": lambda row: [row["Memo"]],
    "field:project": lambda row: [row.get("Project", "")],
}
OF_A_VISIT = {"state": "State", "person": "Decided by", "group": "Groups waited for"}


def check_breakdown(live, name, scope, rows, by, summed):
    def is_hidden(row):
        return name not in ("b1", row["Requester"])

    under = defaultdict(list)
    for visit in rows.visits:
        request = rows.requests[visit["Request"]]
        if by in OF_A_REQUEST:
            headings = (
                ["Not shown to you"] if by == "field:salary" and is_hidden(request) else OF_A_REQUEST[by](request)
            )
        else:
            counts = visit["Stay (seconds)"] or not visit["Ended (UTC)"] or by == "person"
            headings = filter(None, visit[OF_A_VISIT[by]].split(", ")) if counts else ()
        for heading in headings:
            under[heading or "Blank"].append(visit)
    found = broken_down(live.site, live[name], scope, by, summed, rows.working)
    lines = {heading_words(live.process, by, line.heading, None, str): line for line in found.lines}
    assert lines.keys() == under.keys()
    assert found.withheld == sum(summed == "salary" and is_hidden(row) for row in rows.requests.values())
    for heading, line in lines.items():
        requests = [rows.requests[id_] for id_ in dict.fromkeys(visit["Request"] for visit in under[heading])]
        seconds, with_due, late = rows.stays(under[heading])
        assert +Counter(line.statuses) == Counter(row["Status"] for row in requests)
        assert (line.stays, line.with_due, line.late) == (len(seconds), with_due, len(late))
        means = [mean(each) if each else None for each in (rows.to_close(requests), seconds, late)]
        assert [line.to_close, line.stay, line.late_by] == pytest.approx(means)
        assert Fraction(line.sum) == sum(Fraction(row[summed.title()] or 0) for row in requests)
    for heading, line in [each for each in lines.items() if each[1].heading != WITHHELD][-2:]:
        selection = Selection(**scope.selection.given(), under=by, heading=line.heading or None)
        assert set(map(str, live.found(name, selection=selection))) == {visit["Request"] for visit in under[heading]}


@pytest.mark.parametrize("by_taking_away", [False, True])
def test_every_figure_equals_a_count_over_the_exported_rows(any_site, clock, monkeypatch, by_taking_away):
    monkeypatch.setattr(insights, "are_more_than", lambda *_: by_taking_away)
    monkeypatch.setattr(counting, "BATCH", 7)
    clock.now = datetime(2024, 2, 26, tzinfo=UTC)  # Before the end of a month, and a change of the clocks.
    live, random, started = Live(any_site, PROCESS), Random(9), []
    for stage in range(3):
        live_a_little(live, clock, random, started, 70)
        if stage == 1:
            live.publish(PROCESS.replace("memo: {}", "memo: {}\n  project: {type: boolean}"))
            migrate_requests(any_site, CONSOLE, "P", 1, 2, keep_votes=True)
        period = {"first": date(2024, 2, 26) + timedelta(random.randint(1, 4)), "last": clock.now.date()}
        for name, asked in [("admin", {}), ("admin", period), (random.choice(["b1", "r1", "other"]), period)] + [
            ("admin", {"version": 2}),
            ("b1", {"version": 1}),
            ("b1", {}),
            ("other", {}),
        ] * (stage == 2):
            scope, working = scope_of(any_site, live[name], "P", **asked), random.random() < 0.5
            rows = Exported(live, name, scope.selection, working, clock.now)
            found = insights_of(any_site, live[name], scope, working)
            check_figures(found.figures, rows, live.process)
            ways = [by for by in (*OF_A_REQUEST, *OF_A_VISIT) if by != "field:project" or "project" in found.fields]
            for by in ways if stage == 2 and not asked else random.sample(ways, 2):
                check_breakdown(live, name, scope, rows, by, random.choice(["amount", "amount", "salary"]))
    whole = insights_of(any_site, live["admin"], scope_of(any_site, live["admin"], "P")).figures
    assert all((whole.overdue, whole.loops, whole.paths, whole.states["KIT/ORDER"].late))
