from datetime import timedelta
from decimal import Decimal

import pytest

from engine.operations.errors import Invalid, NotFound
from engine.operations.requests.opening import open_request
from engine.operations.requests.redesigning.migration import migrate_requests
from engine.operations.requests.timers import fire_due_timers
from engine.run.history.events import Noted
from engine.run.refusal import Refusal
from tests.engine.harness import one_state
from tests.live import Live

CHAIN = """
states:
  A: {kind: start, by: group:RED, outcomes: {OK: {next: ROUTE}}}
  ROUTE: {outcomes: {ON: {after: 0, next: B}}}
  B: {by: group:RED, outcomes: {OK: {next: END}}}
  END: {kind: complete}
"""


def migrate(live, **settings):
    return migrate_requests(live.site, live["admin"], "P", 1, 2, **{"keep_votes": True, **settings})


def opened(live, stored):
    return open_request(live.site, live["admin"], stored.id)


def test_a_preview_says_what_would_happen_and_a_removed_state_needs_a_mapping(any_site):
    live = Live(any_site, CHAIN)
    in_a, in_b, closed = (live.start() for _ in range(3))
    for stored in (in_b, closed, closed):
        live.decide(stored, "r1", "OK")
    live.publish(CHAIN.replace("next: B", "next: C").replace("B: {by: group:RED", "C: {by: group:BLUE"))
    unmapped = migrate(live, preview=True)
    assert (unmapped.removed_states, unmapped.unmapped, unmapped.moves_by_status) == (
        ["B"],
        {"B": 1},
        {("A", "A", "open"): 1},
    )
    preview = migrate(live, states={"b": "c"}, preview=True)
    assert opened(live, in_a).version == 1
    assert migrate(live, states={"B": "C"}) == preview
    assert [opened(live, stored).version for stored in (in_a, in_b, closed)] == [2, 2, 1]
    assert [visit.state for visit in opened(live, in_b).visits] == ["A", "ROUTE", "B", "C"]
    assert (live.found("b1", "waiting"), live.found("r2", "waiting")) == ([in_b.id], [in_a.id])
    with pytest.raises(Refusal, match="has changed"):
        live.decide(in_a, "r1", "OK", revision=1)
    assert migrate(live).migrated == 0


@pytest.mark.parametrize(("keep_votes", "state"), [(True, "B"), (False, "A")])
def test_votes_are_kept_or_voided_as_chosen(any_site, keep_votes, state):
    design = one_state("OK: {needs: TWO, next: B}", "actions: {TWO: {by: group:RED, count: 2}}")
    live = Live(any_site, design)
    stored = live.decide(live.start(), "r1", "OK")
    live.publish(f"label: Renamed\n{design}")
    report = migrate(live, keep_votes=keep_votes)
    assert (report.with_votes, report.voided_votes) == (1, 0 if keep_votes else 1)
    assert live.decide(stored, "r2", "OK").request.state == state


def test_new_timers_are_armed_from_the_visits_start_and_fired_ones_stay_fired(any_site, clock):
    def design(reminders, timer="", due=""):
        notes = "activities: {ONCE: {type: note, text: x}, OFTEN: {type: note, text: x}, NEW: {type: note, text: x}}"
        return one_state(f"OK: {{next: B}}, {timer}", notes, f"reminders: [{reminders}], {due}")

    live = Live(any_site, design("{after: 1d, run: ONCE}, {after: 1d, every: 2d, run: OFTEN}"))
    stored = live.start()
    clock.advance(days=2)
    reminders = "{after: 4d, run: NEW}, {after: 1d, every: 2d, run: OFTEN}, {after: 3d, run: ONCE}"
    live.publish(design(reminders, "LATE: {after: due, next: END}", "due_in: 5d"))
    assert migrate(live).timers_fired == 0
    assert opened(live, stored).visits[0].due == stored.started_at + timedelta(days=5)
    for _ in range(5):
        clock.advance(days=1)
        fire_due_timers(any_site)
    history, visits = opened(live, stored).history, opened(live, stored).visits
    notes = [((event.at - stored.started_at).days, event.activity) for event in history if isinstance(event, Noted)]
    assert notes == [(1, "ONCE"), (1, "OFTEN"), (3, "OFTEN"), (4, "NEW")]
    assert visits[-1].began == stored.started_at + timedelta(days=5)


def test_the_preview_warns_of_a_new_timer_that_is_due_already(site, clock):
    live = Live(site, one_state("OK: {next: B}"))
    live.start()
    clock.advance(days=2)
    live.publish(one_state("OK: {next: B}, LATE: {after: 1d, next: END}"))
    preview = migrate(live, preview=True)
    assert (preview.timers_fired, preview.moves_by_status) == (1, {("A", "END", "complete"): 1})


def test_deciders_and_previous_are_rebuilt_through_renamed_states(any_site, clock):
    live = Live(any_site, CHAIN)
    stored = live.decide(live.start(), "r1", "OK")
    live.publish("""
        states:
          FIRST: {kind: start, by: group:RED, outcomes: {OK: {next: SECOND}}}
          SECOND: {by: decider:FIRST, outcomes: {OK: {next: END}, BACK: {next: previous}}}
          END: {kind: complete}
        """)
    migrate(live, states={"A": "FIRST", "B": "SECOND"})
    assert (live.found("r1", "waiting"), live.found("r2", "waiting")) == ([stored.id], [])
    assert live.decide(stored, "r1", "BACK").request.state == "FIRST"


def test_no_data_is_lost(any_site):
    live = Live(any_site, one_state("OK: {next: B}"))
    fits, misfit = (live.start(data={"memo": memo, "amount": 5, "size": "L"}) for memo in ("12.50", "a dozen"))
    live.publish(one_state("OK: {next: B}", "fields: {memo: {type: number}, amount: {}}"))
    report = migrate(live)
    assert opened(live, fits).request.data == {"memo": Decimal("12.50"), "amount": "5", "size": "L"}
    assert live.found("admin", fields={"memo": "12.5"}) == [fits.id]
    assert (opened(live, misfit).version, list(report.reasons), report.left_behind) == (1, [misfit.id], 1)


def test_bad_plans_and_other_people_are_refused(site):
    live = Live(site, CHAIN)
    with pytest.raises(NotFound, match="no version 2"):
        migrate(live)
    live.publish(one_state("OK: {next: B}"))
    for states in ({"A": "END"}, {"ROUTE": "NOWHERE"}, {"NOWHERE": "A"}):
        with pytest.raises(Invalid):
            migrate(live, states=states)
    with pytest.raises(NotFound):
        migrate_requests(site, live["r1"], "P", 1, 2, keep_votes=True, preview=True)
