from itertools import product

from engine.run.commands import Start
from engine.run.form.live import before_start, live_form
from engine.scenarios.playing.dry_run import DryRun
from tests.engine.harness import play, process
from tests.engine.run.form.forms import with_fields

CLAIM = with_fields(
    """
    kind: {type: choice, choices: [Trip, Other], default: Other}
    place: {required: true, shown_when: {kind: {eq: Trip}}}
    items: {type: table, columns: {price: {type: number, min: 0}, receipt: {required: {price: {gt: 25}}}}}
    total: {type: number, computed: {sum: items.price}}
    code: {at_start: false}
    """,
    outcomes="PAY: {by: 'user:r1', optional: true, edit: code, require: code, next: B}",
)


def at_start(run, typed):
    return live_form(before_start(run.process, "requester", run.people, run.now), "requester", typed)


def test_a_start_form_has_its_defaults_totals_and_each_problem_in_its_place():
    run = DryRun(process(CLAIM))
    form = at_start(run, {"items": [{"price": "30"}, {}, {"price": "-1"}]})
    assert {key: each[1:4] for key, each in form.items()} == {
        "kind": (True, False, True),
        "place": (False, False, True),
        "items": (True, False, True),
        "total": (True, False, False),
        "code": (True, False, False),
    }
    assert (form["kind"].value, form["total"].value) == ("Other", 29)
    rows = form["items"].rows
    assert {place: row["receipt"].required for place, row in rows.items()} == {0: True, 2: False}
    assert (rows[0]["receipt"].problem.code, rows[2]["price"].problem.code) == ("missing_value", "invalid_value")
    assert at_start(run, {"kind": "Trip"})["place"].required


def test_a_decisions_form_follows_its_person_and_outcome():
    run = play(CLAIM, "start: {data: {items: [{price: 5}]}}")
    form = live_form(run.situation, "r1", {}, run.situation.state.while_open["PAY"].edit)
    assert [key for key, each in form.items() if each.editable] == ["code"]
    assert form["items"].rows[0]["price"].value == 5
    assert live_form(run.situation, "admin", {"items": [{"price": 7}]})["total"].value == 7


def test_it_has_a_problem_exactly_when_the_step_refuses():
    unstarted = DryRun(process(CLAIM))
    tables = (None, "x", [{"price": 30}], [{"price": "x"}], [{"prise": 1}], [{"price": 1}])
    for values in product(("Trip", "Other", "x"), (None, "Rome"), tables):
        run, typed = unstarted.fork(), dict(zip(("kind", "place", "items"), values, strict=True))
        form, refusal = at_start(run, typed), run.send(Start("requester", data=typed)).refusal
        cells = [cell for row in form["items"].rows.values() for cell in row.values()]
        problems = [each.problem.message for each in (*form.values(), *cells) if each.problem]
        if refusal:
            assert refusal.message in problems
        else:
            assert not problems
            assert {key: each.value for key, each in form.items() if each.value is not None} == run.request.data
