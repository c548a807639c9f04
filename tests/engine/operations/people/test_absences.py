from datetime import timedelta

import pytest

from engine.operations.access import CONSOLE
from engine.operations.errors import Forbidden, Invalid, NotFound
from engine.operations.people.absences import add_absence, list_absences, remove_absence
from engine.operations.requests.opening import open_request
from engine.run.history.events import Voted
from tests.engine.harness import one_state
from tests.live import Live

DAY = timedelta(days=1)


@pytest.fixture
def live(any_site, clock):
    return Live(any_site, one_state("OK: {next: B}", state="by: manager"))


def test_a_stand_in_is_waited_for_between_the_dates_and_history_names_both(live, clock):
    first, second = live.start(), live.start()
    add_absence(live.site, live["boss"], "boss", "other", clock.now + DAY, clock.now + 2 * DAY)
    assert live.found("other") == []
    clock.advance(days=1)
    assert live.found("other", "waiting") == [second.id, first.id]
    live.decide(first, "other", "OK")
    clock.advance(days=1)
    assert (live.found("other", "waiting"), live.found("other")) == ([], [])
    history = open_request(live.site, live["boss"], first.id).history
    assert [(event.actor, event.seat) for event in history if isinstance(event, Voted)] == [("other", "boss")]
    assert list_absences(live.site, live["boss"], "boss") == []


def test_only_the_person_or_a_site_admin_sets_and_removes_one(live, clock):
    live.start()
    with pytest.raises(Forbidden):
        add_absence(live.site, live["other"], "boss", "other", clock.now, clock.now + DAY)
    absence = add_absence(live.site, CONSOLE, "boss", "other", clock.now, clock.now + DAY)
    assert [len(list_absences(live.site, live[name], name)) for name in ("boss", "other", "r1")] == [1, 1, 0]
    with pytest.raises(NotFound):
        remove_absence(live.site, live["other"], absence)
    remove_absence(live.site, live["boss"], absence)
    assert live.found("other", "waiting") == list_absences(live.site, CONSOLE, "boss") == []


def test_an_absence_that_makes_no_sense_is_refused(live, clock):
    add_absence(live.site, CONSOLE, "boss", "other", clock.now, clock.now + 2 * DAY)
    for stand_in, begins, ends, saying in (
        ("boss", 5, 6, "themselves"),
        ("nobody", 5, 6, "no user called nobody"),
        ("r1", 6, 5, "ends after"),
        ("r1", -3, -2, "over already"),
        ("r1", 1, 3, "part of that time"),
    ):
        with pytest.raises(Invalid, match=saying):
            add_absence(live.site, CONSOLE, "boss", stand_in, clock.now + begins * DAY, clock.now + ends * DAY)
