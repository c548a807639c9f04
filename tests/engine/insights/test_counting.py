from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from random import Random

import pytest
from sqlalchemy import func, select

from engine.definition.time.calendar import Calendar, CalendarSpec
from engine.definition.time.durations import Duration
from engine.insights.working_time import working_seconds
from engine.operations import counting
from engine.operations.background import worker_for
from engine.store.tables.insights import LifeRow
from tests.engine.harness import one_state
from tests.engine.operations.test_insights import figures
from tests.live import Live


def test_several_may_count_at_once_while_decisions_go_on(any_site, clock, monkeypatch):
    monkeypatch.setattr(counting, "BATCH", 3)
    live = Live(any_site, one_state("GO: {next: END}"))
    started = [live.start() for _ in range(20)]
    clock.advance(hours=1)

    def decide_and_look(stored):
        live.decide(stored, "admin", "GO")
        found = figures(live)
        assert found.total == found.closed + found.states["A"].open == 20
        assert found.states["A"].stays == found.closed > 0

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(decide_and_look, started))
    assert figures(live).statuses == {"complete": 20}


def test_the_worker_counts_changes_once_they_have_gathered(site, clock):
    Live(site, one_state("GO: {next: END}")).start()
    for counted in (0, 1):
        worker_for(site).run_once()
        with site.database.read_connection() as connection:
            assert connection.scalar(select(func.count()).select_from(LifeRow)) == counted
        clock.advance(minutes=2)


def test_the_turns_of_a_line_are_no_rework(site, clock):
    outcomes = "GO: {next: [next_in_line, {to: B, otherwise: true}]}"
    live = Live(site, one_state(outcomes, state="line: [user:r1, user:r2]"))
    stored = live.start()
    for name in ("r1", "r2"):
        clock.advance(hours=1)
        live.decide(stored, name, "GO")
    assert (figures(live).states["A"].stays, figures(live).loops) == (2, [])
    live.decide(stored, "admin", "BACK")
    assert figures(live).loops == [(("A", "B"), 1, 1)]


@pytest.mark.parametrize(
    "settings", [{"country": "KR", "timezone": "Asia/Seoul"}, {"hours": "22:00-06:00", "timezone": "Europe/Berlin"}]
)
def test_working_time_is_what_due_dates_are_counted_in(settings):
    calendar, random = Calendar(CalendarSpec(**settings)), Random(1)
    for _ in range(50):
        began = datetime(2024, 1, 1, tzinfo=UTC) + timedelta(minutes=random.randrange(10**6))
        hours = random.choice([1, 9, 3_000])
        due = calendar.add(began, Duration(Decimal(hours), "bh"))
        assert working_seconds(calendar, int(began.timestamp()), int(due.timestamp())) == 3_600 * hours
