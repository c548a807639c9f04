"""The stored form is pinned by `stored_form.json`. What it holds under a version is never edited, only added to."""

import json
from dataclasses import fields, replace
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from typing import get_args

import pytest
from msgspec import structs

from engine.definition.fields.values import Row, Rows, Several
from engine.definition.time.durations import read_duration
from engine.messages import say
from engine.operations.access import CONSOLE
from engine.operations.idempotency import receipt_for
from engine.run import commands
from engine.run.history import events
from engine.run.level import Level
from engine.run.line_progress import LineProgress
from engine.run.request import Request
from engine.run.visit import Visit
from engine.store.requests.encoding import data_to_json, events_from_json, events_to_json, request_from, snapshot_of
from engine.store.requests.stored_names import COMMAND_NAMES, EVENT_NAMES, VERSION

PINNED = json.loads(Path(__file__).with_name("stored_form.json").read_text("utf-8"))
FIRST, TODAY = PINNED["1"], PINNED[str(VERSION)]  # The first was written by release 0.1.0.

AT, DUE, LATER = (datetime(2024, 1, day, 9, 0, 0, 5, tzinfo=UTC) for day in (8, 9, 10))
DATA = {"text": "Café", "amount": Decimal("1.50"), "day": date(2024, 2, 29), "urgent": False, "quote": ("a", "b")}
TWO, ONE = frozenset({"bob", "ann"}), frozenset({"cy"})
VOTE = {"actor": "ann", "seat": "bob", "outcome": "YES", "qualifier": "PARTLY", "note": "Why"}
ELIGIBLE = events.Eligible(action="AGREE", takes="all", count=2, people=("ann", "bob"))

# No member is empty, and each is named, so that two which change places are found out.
EVENTS = [
    events.Started(AT, actor="ann", title="Desk", data=DATA, reference="R-1"),
    events.Entered(AT, state="A", status="open", due=DUE, option="A.YES"),
    events.DueSet(AT, due=DUE),
    events.DueMoved(AT, due=LATER),
    events.Voted(AT, **VOTE, next="B", intervention="by_voter"),
    events.Stayed(AT, **VOTE, intervention="by_requester"),
    events.Taken(
        AT,
        **{name: value for name, value in VOTE.items() if name != "seat"},
        state="A",
        deciders=TWO,
        ends="denied",
        preset=True,
        eligible=(ELIGIBLE,),
        turn="bob",
    ),
    events.TurnChanged(AT, to="cy"),
    events.Edited(AT, actor="ann", changes={**DATA, "cleared": None}, voided_votes=2, only_in=("IT",)),
    events.TrackSkipped(AT, track="IT"),
    events.Stopped(AT, state="IT/A", track="IT"),
    events.Reminded(AT, number=1),
    events.Ran(AT, activity="DO"),
    events.Noted(AT, activity="DO", text="Words"),
    events.NotSet(AT, activity="DO", field="amount", value="x", reason=say("“%(text)s” does not fit.", text="x")),
    events.Email(
        AT,
        activity="DO",
        to=TWO,
        subject="Subject",
        text="Words",
        addresses=frozenset({"a@example.org"}),
        quoted={"memo": "Words"},
    ),
    events.Webhook(AT, activity="DO", endpoint="ERP", payload={"entity": None, "data": {"quote": ["a"]}}),
    events.StakeholdersChanged(AT, actor="ann", added=TWO, removed=ONE),
    events.HandedOver(AT, actor="ann", seat="bob", to="cy", note="Why"),
    events.Moved(AT, actor="ann", state="A", note="Why"),
    events.Parked(AT, outcome="LATE"),
    events.Commented(AT, actor="ann", text="Words"),
    events.GainedView(AT, actor="ann"),
    events.Migrated(
        AT,
        actor="ann",
        from_version=1,
        to_version=2,
        states={"A": "B"},
        data=DATA,
        voided_votes=3,
        note="Why",
        previous={"A": "C"},
    ),
]
COLUMNS = {"requester": "ann", "title": "Desk", "state": "A", "entity": "oid:1", "status": "denied"}
REQUEST = Request(
    **COLUMNS,
    url="/1",
    data=DATA,
    revision=3,
    stakeholders=TWO,
    outcome="YES",
    qualifier="PARTLY",
    visit=Visit(
        due=DUE,
        deadlines={"LATE": LATER, "EARLY": DUE},
        reminders=(None, DUE),
        parked=frozenset({"LATE"}),
        votes={"bob": "YES"},
        stand_ins={"bob": "ann"},
        handed={"cy": "bob"},
        handed_as={"cy": frozenset({"manager"})},
        reminded_for=((0, DUE),),
    ),
    wake_at=LATER,
    rested_in="B",
    sent_from={"A": "C"},
    deciders={"C": ONE},
    past_voters=ONE,
    stood_in={"ann": {"bob": AT}},
    migrated_by=ONE,
    started_on=date(2024, 1, 8),
    reference="R-1",
    lines={"A": LineProgress(passed=TWO, deciders=ONE, left_with="cy")},
    levels={"IT": Level(state="IT/A", status="denied", visit=Visit(DUE, parked=TWO), rested_in="IT/B", since=2)},
    since=1,
    filled_with={"tag": 2},
)
COMMANDS = [
    commands.Start(actor="ann", title="Desk", data={"b": Decimal("1.50"), "a": "é"}, state="A", entity="oid:1"),
    commands.Decide(
        actor="ann", outcome="YES", next="B", qualifier="Q", note="Why", data={}, due=read_duration("2bd"), revision=3
    ),
    commands.Edit(actor="ann", data={"day": date(2024, 2, 29)}, revision=3),
    commands.HandOver(actor="ann", seat="bob", to="cy", note="Why", revision=3),
    commands.Move(actor="ann", state="A", note="Why", revision=3),
    commands.AddStakeholders(actor="ann", people=("bob", "cy"), revision=3),
    commands.Comment(actor="ann", text="Words", revision=3),
]


def text_of(pinned):
    return json.dumps(pinned, ensure_ascii=False, separators=(",", ":"))


def request_in(form):
    return request_from([*COLUMNS.values(), text_of(form["data"]), text_of(form["snapshot"])], "/1")


def test_every_event_command_and_member_has_a_stored_name_and_an_example():
    kinds = {kind for kind in vars(events).values() if isinstance(kind, type) and events.Event in kind.__mro__[1:]}
    assert kinds == set(EVENT_NAMES) == set(map(type, EVENTS))
    assert set(get_args(commands.Command)) == set(COMMAND_NAMES)
    members = ((each, member.name) for each in (*EVENTS, REQUEST) for member in fields(each))
    assert all(getattr(each, name) for each, name in members if name not in ("track", "top"))
    assert all(structs.astuple(REQUEST.visit))


def test_what_is_written_is_as_pinned():
    assert events_to_json(EVENTS) == text_of(TODAY["events"])
    assert snapshot_of(REQUEST) == text_of(TODAY["snapshot"])
    assert data_to_json(DATA) == text_of(TODAY["data"])


def test_what_is_pinned_is_read_whole():
    assert events_from_json(text_of(TODAY["events"]), AT) == EVENTS
    assert (read := request_in(TODAY)) == REQUEST
    assert repr(read.data) == repr(DATA)
    assert list(read.visit.deadlines) == ["LATE", "EARLY"]


def test_rows_and_several_values_are_as_pinned_and_keep_their_classes():
    data = {"people": Several(("bob", "ann")), "items": Rows((Row(DATA), Row(tags=Several(("a",)))))}
    assert data_to_json(data) == text_of(TODAY["compound_data"])
    read = request_in({**TODAY, "data": TODAY["compound_data"]}).data
    assert read == data
    first, second = read["items"]
    assert [*map(type, (*read.values(), first, first["quote"], second["tags"]))] == [Several, Rows, Row, tuple, Several]


def test_what_the_first_release_stored_is_read_whole():
    added_since = {"intervention": None, "eligible": (), "previous": {}, "addresses": frozenset(), "quoted": {}}
    added_since |= {"reference": "", "turn": None, "only_in": ()}
    assert events_from_json(text_of(FIRST["events"]), AT) == [
        replace(event, **{name: empty for name, empty in added_since.items() if hasattr(event, name)})
        for event in EVENTS
        if not isinstance(event, events.NotSet | events.GainedView | events.DueMoved | events.TurnChanged)
        and not event.track
    ]
    assert request_in(FIRST) == replace(
        REQUEST,
        stood_in={},
        migrated_by=frozenset(),
        started_on=None,
        lines={},
        levels={},
        since=0,
        filled_with={},
        reference="",
        visit=structs.replace(REQUEST.visit, handed_as={}, reminded_for=()),
    )
    assert events_from_json("[]", AT) == []


def test_what_is_empty_is_left_out_and_comes_back():
    bare = [events.Reminded(AT, 0), events.Taken(AT, "A", "YES", None, "", None, frozenset(), None)]
    assert events_from_json(events_to_json(bare), AT) == bare
    assert events_to_json(bare[:1]) == f'[{VERSION},[{{"type":"reminded"}}]]'
    request = Request(**COLUMNS)
    assert request_from([*COLUMNS.values(), "{}", snapshot_of(request)]) == request


def test_a_sentence_is_stored_as_a_message_and_not_as_its_english():
    [read] = [each for each in events_from_json(events_to_json(EVENTS), AT) if isinstance(each, events.NotSet)]
    assert read.reason.recipe == say("“%(text)s” does not fit.", text="x").recipe
    handed = events.HandedOver(AT, "ann", "bob", "cy", say("Their account is deactivated."))
    assert events_from_json(events_to_json([handed]), AT)[0].note.recipe == handed.note.recipe


@pytest.mark.parametrize("text", [f"[{VERSION + 1},[]]", '[2,[{"type":"sang"}]]', '[2,[{"type":"ran","far":1}]]'])
def test_what_a_later_release_stored_is_refused_and_not_misread(text):
    with pytest.raises(ValueError, match=r"Invalid|unknown field"):
        events_from_json(text, AT)


def test_a_command_has_the_digests_that_the_first_release_gave_it():
    receipts = [receipt_for(CONSOLE, "key", 7, command) for command in COMMANDS]
    assert [[digest.hex() for digest in receipt] for receipt in receipts] == FIRST["digests"]
