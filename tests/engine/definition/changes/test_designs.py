"""The change list, and what follows from it."""

import random
from collections.abc import Mapping
from pathlib import Path

import pytest
from pydantic import create_model

from engine.definition.changes.beside import differences_beside, outcome_in_force
from engine.definition.changes.designs import changes, differs, losses
from engine.definition.changes.settings import Comparer
from engine.definition.design import Design
from engine.definition.editing.merge import completed
from engine.definition.spec.document import Document
from engine.definition.spec.places import Place
from engine.definition.spec.process import StateSpec
from engine.definition.spec.settings import Settings
from engine.formats.process_file import read_document

TESTS = Path(__file__).parents[3]
EVERYTHING = (TESTS / "studio/editor/parts/everything.yaml").read_text(encoding="utf-8")
CLAIM = (TESTS / "faults/swapped-action.yaml").read_text(encoding="utf-8")
LEAVE = """
format: 1
library: {outcomes: {NO: {qualifiers: [LATE]}}}
processes:
  LEAVE:
    fields: {days: {type: number}}
    actions: {SIGN: {by: admins}}
    states:
      ASK:
        kind: start
        by: manager
        outcomes:
          OK: {next: [{to: BOARD, when: {days: {gt: 5}}}, {to: DONE, otherwise: true}]}
          NO: {ends: denied}
      BOARD: {outcomes: {OK: {needs: SIGN, next: DONE}}}
      DONE: {kind: complete}
    everywhere: {WITHDRAW: {by: requester, ends: cancelled}}
    rules:
      - {reach: DONE, only_after: BOARD.OK, when: {days: {gt: 5}}}
      - {reach: DONE, only_after: ASK.OK}
    scenarios:
      Short:
        - start: {title: One, data: {days: 1}}
        - expect: {state: ASK}
        - {decide: OK}
"""


def design_of(document):
    document = completed(document)
    ((key, spec),) = document.processes.items()
    return Design(key, spec, document.library)


def design(text):
    return design_of(read_document(text.encode()))


def edited(old, new, text=LEAVE):
    assert old in text
    return design(text.replace(old, new, 1))


def said(found):
    return [(change.kind, change.subject, *change.details) for change in found]


def test_an_outcome_that_needs_another_action_of_the_same_people_has_changed():
    after = edited("{needs: FINANCE_SIGNS, next: C_PAY}", "{needs: FINANCE_SIGNS_OWN, next: C_PAY}", CLAIM)
    assert said(changes(design(CLAIM), after)) == [
        (
            "changed",
            "Check › Approved",
            "Needs: “Finance signs even its own” by Finance, even in their own requests"
            " (was “Finance signs” by Finance)",
        )
    ]


def test_two_values_that_read_alike_are_told_apart_by_their_keys():
    twins = LEAVE.replace("{SIGN: {by: admins}}", "{SIGN: {label: Sign}, SIGN_2: {label: Sign}}")
    (change,) = changes(design(twins), edited("needs: SIGN,", "needs: SIGN_2,", twins))
    assert change.details == ["Needs: [SIGN_2] (was [SIGN])"]
    (change,) = changes(design(LEAVE), edited("title: One", "title: Two"))
    assert ["One" in line for line in change.details] == [True, False]


def test_an_everywhere_outcome_is_no_longer_offered_and_offered_again():
    off = edited("NO: {ends: denied}", "NO: {ends: denied}\n          WITHDRAW: {child_disabled: true}")
    assert said(changes(design(LEAVE), off)) == [("no longer offered", "Ask › Withdraw")]
    assert said(changes(off, design(LEAVE))) == [("offered again", "Ask › Withdraw")]
    own = edited("NO: {ends: denied}", "NO: {ends: denied}\n          WITHDRAW: {by: admins, ends: cancelled}")
    assert changes(design(LEAVE), own)[0].details == [
        "It replaces the one that is offered everywhere",
        "Decided by: the process admins (was the requester)",
    ]


def test_rules_and_steps_are_known_by_what_they_say():
    after = edited("      - {reach: DONE, only_after: BOARD.OK, when: {days: {gt: 5}}}\n", "")
    assert said(changes(design(LEAVE), after)) == [
        ("removed", "Rule: Reach Done only after Board › Ok when Days is more than 5")
    ]
    after = edited("        - expect: {state: ASK}\n", "")
    assert said(changes(design(LEAVE), after)) == [("changed", "Test Short", "Removed step 2: Expect state: Ask")]


def test_the_library_counts_where_it_reaches_the_process():
    renamed = edited("[LATE]}}", "[LATE]}}, qualifiers: {LATE: {label: Too late}}")
    assert said(changes(design(LEAVE), renamed)) == [
        ("changed", "Ask › No", "Qualifiers › Too late › Name: Too late (was Late)")
    ]
    grown = LEAVE.replace("[LATE]", "[LATE, DEAR]")
    assert said(changes(design(LEAVE), design(grown))) == [("changed", "Ask › No", "Qualifiers › Dear: added")]
    kept_out = edited("{ends: denied}", "{ends: denied, qualifiers: {DEAR: {child_disabled: true}}}", grown)
    assert not differs(design(LEAVE), kept_out)


@pytest.mark.parametrize(
    ("old", "new", "is_loss"),
    [
        ("{to: BOARD, when: {days: {gt: 5}}}", "BOARD", True),
        ("        by: manager\n", "", True),
        ("      - {reach: DONE, only_after: ASK.OK}\n", "", True),
        ("        - {decide: OK}\n", "", True),
        ("{to: BOARD, when", "{to: ASK, when", False),
        ("gt: 5}}}, {to", "gt: 7}}}, {to", False),
        ("by: manager", "by: [manager, admins]", False),
    ],
)
def test_a_loss_is_something_that_was_set_and_is_gone(old, new, is_loss):
    found = changes(design(LEAVE), edited(old, new))
    assert (len(found), len(losses(found))) == (1, is_loss)


@pytest.mark.parametrize(
    ("old", "new", "marked", "saying"),
    [
        ("gt: 5}}}, {to", "gt: 7}}}, {to", ["ASK.OK"], "more than 7"),
        ("by: manager", "by: admins", ["ASK.OK", "ASK.NO"], "the process admins here, the requester’s manager there"),
        ("[LATE]", "[LATE, DEAR]", ["ASK.NO"], "Dear"),
        ("{by: admins}", "{by: admins, count: 2}", ["BOARD.OK"], "People needed: 2 here, 1 there"),
        ("BOARD: {outcomes", "BOARD: {child_disabled: true, outcomes", ["ASK.OK", "BOARD.OK"], "isabled"),
    ],
)
def test_a_row_beside_another_process_shows_what_bears_on_it(old, new, marked, saying):
    rows = ("ASK.OK", "ASK.NO", "BOARD.OK", "everywhere:WITHDRAW")
    found = {row: differences_beside(design(LEAVE), edited(old, new), Place.read(row)) for row in rows}
    assert [row for row in rows if found[row]] == marked
    assert all(saying in found[row][0] for row in marked)


def test_an_outcome_that_a_state_switches_off_is_compared_with_the_one_set_up_everywhere():
    row, ours = Place.read("ASK.WITHDRAW"), edited("NO: {ends: denied}", "WITHDRAW: {child_disabled: true}")
    offering, disabling = design(LEAVE), edited("by: requester,", "by: requester, child_disabled: true,")
    assert [outcome_in_force(each.process, row).disabled for each in (offering, disabling)] == [False, True]
    assert differences_beside(offering, ours, row) == ["Switched off only here"]
    assert differences_beside(ours, offering, row) == ["Switched off only there"]
    assert differences_beside(disabling, ours, row) == []


def test_a_setting_that_the_model_gains_is_listed_with_no_further_code():
    later, process = create_model("Later", __base__=StateSpec, signs_off=(tuple[str, ...], ())), design(LEAVE).process
    found = Comparer(process, process).settings(later(), later(signs_off=("a", "b")))
    assert [*map(str, found)] == ["Signs off: a, b (was not set)"]


def mutations(value, chance):
    """Every way of changing one thing in plain settings: dropping, altering, repeating or moving it."""
    if isinstance(value, dict):
        for key, each in value.items():
            yield {name: kept for name, kept in value.items() if name != key}
            yield from ({**value, key: changed} for changed in mutations(each, chance))
        yield dict(chance.sample([*value.items()], len(value)))
    elif isinstance(value, list):
        for at, each in enumerate(value):
            yield value[:at] + value[at + 1 :]
            yield from ([*value[:at], changed, *value[at + 1 :]] for changed in mutations(each, chance))
        yield chance.sample(value, len(value))
        yield value + value[:1]
    elif isinstance(value, bool):
        yield not value
    elif isinstance(value, int | float):
        yield value + chance.randint(1, 9)
    else:
        yield from (f"{value}x", *chance.sample(["admins", "2d", "ASK", "MAIL", "day", "deny", "JP", "note"], 3))


def meaning(value):
    """Written apart from the change list: every value, with the order of lists and of keyed parts."""
    if isinstance(value, Settings):
        return [meaning(each) for each in vars(value).values()], hasattr(value, "stuck") and value.model_fields_set
    if isinstance(value, Mapping):
        entries = [(key, meaning(each)) for key, each in value.items()]
        return entries if any(isinstance(each, Settings) for each in value.values()) else dict(entries)
    return [*map(meaning, value)] if isinstance(value, tuple) else value


def reading(design):
    """What it takes from the library."""
    states = design.process.states.values()
    outcomes = [*design.process.everywhere.values(), *(each for state in states for each in state.outcomes.values())]
    qualifiers = [each for outcome in outcomes for each in outcome.qualifiers.values()]
    return [(each.key, each.label, each.description) for each in (*states, *outcomes, *qualifiers)]


def test_any_change_to_any_setting_is_listed():
    original = design(EVERYTHING)
    plain, tried = original.document.plain(), 0
    plain["library"]["qualifiers"]["LATE"] = {"label": "Too late", "description": "By a day"}
    original = design_of(Document.model_validate(plain))
    assert changes(original, Design.from_text(original.text)) == []
    was = meaning(original.spec), reading(original)
    for mutated in mutations(plain, random.Random(13)):
        try:
            after = design_of(Document.model_validate(mutated))
        except ValueError:
            continue
        if (meaning(after.spec), reading(after)) != was:
            tried += 1
            found = changes(original, after)
            assert found, after.text
            assert all(each.was != each.now for change in found for each in change.differences if each.was)
    assert tried > 500
