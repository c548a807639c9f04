"""A migration does what its preview said, and leaves behind what it would harm."""

import random
from contextlib import suppress

import pytest

from engine.operations.administration.verifying import verify_requests
from engine.operations.errors import Invalid, NotFound
from engine.operations.requests.opening import open_request
from engine.operations.requests.redesigning import migration
from engine.operations.seen import Outdated
from engine.run.history.events import Migrated
from engine.run.migration.fate import Stays
from engine.run.refusal import Refusal
from tests.engine.harness import one_state
from tests.live import Live

REWORK = """
states:
  CHECK: {kind: start, by: group:RED, outcomes: {OK: {next: LEGAL}, BACK: {next: FIX}}}
  LEGAL: {by: group:RED, outcomes: {OK: {next: PAID}, BACK: {next: FIX}}}
  FIX: {by: requester, outcomes: {AGAIN: {next: previous}, ASK: {next: HELP}}}
  HELP: {by: group:RED, outcomes: {TOLD: {next: previous}}}
  PAID: {kind: complete}
"""
LEGAL = "  LEGAL: {by: group:RED, outcomes: {OK: {next: PAID}, BACK: {next: FIX}}}\n"
WITHOUT_LEGAL = REWORK.replace(LEGAL, "").replace("next: LEGAL", "next: PAID")
PLAIN = one_state("OK: {next: B}")
BY_COST = "[{to: END, when: {cost: {gt: 5}}}, {to: END, otherwise: true}]"


def migrate(live, by="admin", **settings):
    return migration.migrate_requests(live.site, live[by], "P", 1, 2, **{"keep_votes": True, **settings})


def now(live, stored):
    return open_request(live.site, live["admin"], stored.id)


def in_rework(site, *further):
    live = Live(site, REWORK)
    stored = live.start()
    for by, outcome in (("r1", "OK"), ("r1", "BACK"), *further):
        live.decide(stored, by, outcome)
    return live, stored


def test_nothing_moves_if_the_preview_no_longer_holds(any_site):
    live = Live(any_site, REWORK)
    first, second = live.start(), live.start()
    live.decide(first, "r1", "OK")
    live.publish(WITHOUT_LEGAL)
    seen = migrate(live, states={"LEGAL": "PAID"}, preview=True).seen
    with pytest.raises(Outdated):
        migrate(live, states={"LEGAL": "CHECK"}, seen=seen)
    live.decide(second, "r1", "OK")
    with pytest.raises(Outdated):
        migrate(live, states={"LEGAL": "PAID"}, seen=seen)
    assert [now(live, stored).version for stored in (first, second)] == [1, 1]


def test_a_request_that_moves_between_two_batches_stays(any_site, monkeypatch):
    live = Live(any_site, REWORK)
    first, second = live.start(), live.start()
    live.publish(WITHOUT_LEGAL)
    seen, batch = migrate(live, states={"LEGAL": "PAID"}, preview=True).seen, any_site.database.batch_connection

    def after_a_decision():
        if now(live, first).version == 2 and now(live, second).request.state == "CHECK":
            live.decide(second, "r1", "OK")
        return batch()

    monkeypatch.setattr(migration, "BATCH", 1)
    monkeypatch.setattr(any_site.database, "batch_connection", after_a_decision)
    report = migrate(live, states={"LEGAL": "PAID"}, seen=seen)
    assert (report.migrated, report.changed_meanwhile) == (1, [second.id])
    assert (now(live, second).version, now(live, second).request.status) == (1, "open")


@pytest.mark.parametrize(
    ("field", "a", "b", "stopped_in"),
    [
        ("required: true", f"outcomes: {{OK: {{next: {BY_COST}}}, NO: {{ends: denied}}}}", "GO: {next: END}", "A"),
        ("required: true", "outcomes: {OK: {next: B}}", f"GO: {{next: {BY_COST}}}", "B"),
        ("required: true", "edit: cost, outcomes: {OK: {next: B}}", f"GO: {{next: {BY_COST}}}", "B"),
        ("required: true", "outcomes: {OK: {next: B}}", f"GO: {{after: 0, next: {BY_COST}}}", "B"),
        ("required: true", "outcomes: {OK: {next: B}}", "GO: {when: {cost: {gt: 5}}, next: END}", "B"),
        ("required: false", "outcomes: {OK: {next: B}}", f"GO: {{next: {BY_COST}}}", "B"),
        ("required: true", f"edit: cost, outcomes: {{OK: {{next: {BY_COST}}}}}", "GO: {next: END}", None),
        ("required: true", "outcomes: {OK: {next: B}}", "GO: {next: END}", None),
        ("required: true", "outcomes: {OK: {next: END}}", f"GO: {{next: {BY_COST}}}", None),
        ("at_start: false", "outcomes: {OK: {edit: cost, require: cost, next: B}}", f"GO: {{next: {BY_COST}}}", None),
    ],
)
def test_a_request_stays_where_a_blank_new_field_would_stop_it(site, field, a, b, stopped_in):
    live = Live(site, PLAIN)
    stored = live.start()
    states = f"{{A: {{kind: start, {a}}}, B: {{outcomes: {{{b}}}}}, END: {{kind: complete}}}}"
    live.publish(f"fields: {{cost: {{type: number, {field}}}}}\nstates: {states}")
    report = migrate(live)
    assert now(live, stored).version == (1 if stopped_in else 2)
    assert (f"from {stopped_in} depends on Cost, which is blank" in report.reasons.get(stored.id, "")) == bool(
        stopped_in
    )


def test_a_request_stays_if_a_blank_new_field_names_who_decides(site):
    live = Live(site, PLAIN)
    stored = live.start()
    live.publish(one_state("OK: {by: field:signer, next: B}", "fields: {signer: {type: person, required: true}}"))
    assert "depends on Signer" in migrate(live).reasons[stored.id]


def test_a_request_stays_if_no_option_of_the_new_version_fits_it(site):
    live = Live(site, PLAIN)
    small, large = (live.start(data={"amount": amount}) for amount in (1, 9))
    live.publish(one_state("OK: {next: {to: B, when: {amount: {gt: 5}}}}"))
    assert "None of its options fits" in migrate(live).reasons[small.id]
    assert [now(live, stored).version for stored in (small, large)] == [1, 2]


@pytest.mark.parametrize("further", [(), (("requester", "ASK"),)])
def test_where_previous_leads_is_its_own_choice(site, further):
    live, stored = in_rework(site, *further)
    live.publish(WITHOUT_LEGAL)
    report = migrate(live, states={"LEGAL": "PAID"})
    assert (report.migrated, report.without_way_back) == (0, {"LEGAL": 1})
    with pytest.raises(Invalid, match="not a closing one"):
        migrate(live, previous={"LEGAL": "PAID"})
    assert "that same state" in migrate(live, previous={"LEGAL": "FIX"}).reasons[stored.id]
    assert migrate(live, states={"LEGAL": "PAID"}, previous={"LEGAL": "CHECK"}).returns == {("LEGAL", "CHECK"): 1}
    if further:
        live.decide(stored, "r1", "TOLD")
    assert live.decide(stored, "requester", "AGAIN").request.state == "CHECK"
    assert not any(any(verdict[1:]) for verdict in verify_requests(site))


def test_previous_does_not_lead_to_a_state_that_has_become_a_closing_one(site):
    live, _ = in_rework(site)
    live.publish(REWORK.replace(LEGAL, "  LEGAL: {kind: complete}\n"))
    assert migrate(live).without_way_back == {"LEGAL": 1}


def test_the_preview_says_how_a_timer_closes_a_request(site, clock):
    live = Live(site, PLAIN)
    live.start()
    clock.advance(days=2)
    live.publish(one_state("OK: {next: B}, LATE: {after: 1d, ends: denied}"))
    assert migrate(live, preview=True).moves_by_status == {("A", "A", "denied"): 1}


def test_the_preview_says_what_kept_votes_come_to(site):
    design = one_state("OK: {needs: SIGN, next: B}", "actions: {SIGN: {by: [group:RED, group:BLUE], count: 2}}")
    live = Live(site, design)
    enough, _ = (live.decide(live.start(), by, "OK") for by in ("r1", "b1"))
    live.publish(design.replace("[group:RED, group:BLUE], count: 2", "group:RED"))
    kept, voided = (migrate(live, keep_votes=keep, preview=True) for keep in (True, False))
    assert (kept.to_confirm, kept.idle_votes, kept.voided_votes) == ([enough.id], 1, 0)
    assert (voided.to_confirm, voided.idle_votes, voided.voided_votes) == ([], 0, 2)


@pytest.mark.parametrize("outcomes", [(), ("OK",)])
def test_an_admins_own_request_stays_for_another_admin(site, outcomes):
    live = Live(site, f"{REWORK}test_people: {{r1: {{groups: RED}}, second: {{admin: true}}}}")
    own = live.start("admin")
    for outcome in outcomes:
        live.decide(own, "r1", outcome)
    live.publish(WITHOUT_LEGAL)
    assert "another admin" in migrate(live, states={"LEGAL": "PAID"}).reasons[own.id]
    assert (now(live, own).version, now(live, own).request.status) == (1, "open")
    assert migrate(live, "second", states={"LEGAL": "PAID"}).migrated == 1


def random_design(chance):
    keys = ["A", *chance.sample(["B", "C", "D"], 2)]
    lines = [f"fields: {{amount: {{type: number}}, cost: {{type: number, required: {chance.random() < 0.2}}}}}"]
    lines += [f"actions: {{SIGN: {{by: group:RED, count: {chance.randint(1, 3)}}}}}", "states:"]
    for key, following in zip(keys, [*keys[1:], "END"], strict=True):
        routed = f"[{{to: END, when: {{cost: {{gt: 5}}}}}}, {{to: {following}, otherwise: true}}]"
        outcomes = [f"OK: {{needs: SIGN, next: {chance.choice([following] * 4 + [routed])}}}", "BACK: {next: FIX}"]
        if chance.random() < 0.3:
            outcomes.append(f"LATE: {{after: {chance.randint(2, 9)}d, {chance.choice(['ends: denied', 'next: FIX'])}}}")
        kind = "start" if key == "A" else "normal"
        lines.append(f"  {key}: {{kind: {kind}, by: group:RED, outcomes: {{{', '.join(outcomes)}}}}}")
    return "\n".join([*lines, "  FIX: {by: anyone, outcomes: {OK: {next: previous}}}", "  END: {kind: complete}"])


@pytest.mark.parametrize("seed", range(12))
def test_a_migration_does_what_its_preview_said(site, clock, seed):
    chance = random.Random(seed)
    live = Live(site, random_design(chance).replace("required: True", "required: false"))
    started = [
        live.start(chance.choice(["requester"] * 5 + ["admin"]), data={"cost": chance.choice([None, 1, 1])})
        for _ in range(10)
    ]

    def stir(times):
        for _ in range(times):
            clock.advance(hours=chance.randint(0, 4))
            by, outcome = chance.choice(["r1", "r2", "r3"]), chance.choice(["OK"] * 4 + ["BACK"])
            with suppress(Refusal, NotFound):
                live.decide(chance.choice(started), by, outcome)

    stir(30)
    live.publish(f"label: Second\n{random_design(chance)}")
    removed = migrate(live, preview=True).removed_states
    choices = {
        "keep_votes": chance.random() < 0.6,
        "states": {key: chance.choice(["A", "FIX", "END"]) for key in removed if chance.random() < 0.8},
        "previous": {key: "A" for key in removed if chance.random() < 0.6},
    }
    preview = migrate(live, **choices, preview=True)
    stir(chance.choice([0, 0, 2]))
    try:
        migrate(live, **choices, seen=preview.seen)
    except Outdated:
        assert {now(live, stored).version for stored in started} == {1}
        preview = migrate(live, **choices, preview=True)
        migrate(live, **choices, seen=preview.seen)
    assert preview.fates
    for stored in started:
        after = open_request(site, live["admin"], stored.id)
        fate, request = preview.fates.get(stored.id), after.request
        if fate is None or isinstance(fate, Stays):
            assert after.version == 1
            continue
        (event,) = (event for event in after.history if isinstance(event, Migrated))
        assert (after.version, request.state, request.status) == (2, fate.rests_in, fate.status)
        assert (event.voided_votes, after.is_stuck) == (fate.voided_votes, fate.is_stuck)
        assert request.requester != "admin"
        assert request.sent_from.get(request.state) != "END"
