import operator
import random
from itertools import product

import pytest

from engine.definition.spec.scenario import Step
from engine.formats.catalog import read_any
from engine.formats.errors import FileError
from engine.scenarios.playing.dry_run import DryRun
from tests.engine.formats.bpmn.drawing import Imported, decide, end, flow, flows, form, gateway, model, node, task

REVIEW = task("lead", "Lead review") + end() + flow("s>lead")


def leave(condition, **more):
    """The director sees it if the condition holds."""
    choice = gateway(default="g-hr") + flows("lead>g g>hr hr>e director>e") + flow("g>director", when=condition)
    return Imported(model(REVIEW, task("director"), task("hr"), choice, **more))


@pytest.mark.parametrize(
    "condition",
    [
        "${days > 3}",
        "#{days gt 3}",
        "= days > 3",
        "days>3",
        "return days > 3L;",
        "${3 < days}",
        "${!(days <= 3)}",
        "= not(days in [-9..3])",
        "${days != null and days > '3'}",
        "${execution.getVariable('days') > 3}",
        "bpmn:getDataObject('days') > 3",
    ],
)
def test_a_comparison_becomes_a_field_and_a_condition(condition):
    imported = leave(condition)
    assert [imported.place("Done", days=days) for days in ("3", "3.5")] == ["hr", "director"]
    assert "fields, which the requester fills in: “Days”" in imported.notes
    assert f"became conditions on fields: “{condition}”" in imported.notes


@pytest.mark.parametrize(
    ("condition", "holds", "fails"),
    [
        ("${일수 >= 4}", {"일수": 4}, {"일수": 3}),
        ("${金額 > 100 && 区分 == '海外'}", {"金額": 101, "区分": "海外"}, {"金額": 101, "区分": "国内"}),
        ("${天数 > 3 || urgent}", {"天数": 1, "urgent": True}, {"天数": 1, "urgent": False}),
        ("${leave.days > 3}", {"leave_days": 4}, {"leave_days": 3}),
        ("= Number of days between 4 and 9", {"Number_of_days": 9}, {"Number_of_days": 10}),
        ('= kind in ("sick", "unpaid")', {"kind": "sick"}, {"kind": "annual"}),
        ('${!kind.equals("annual")}', {"kind": "sick"}, {"kind": "annual"}),
        ("${state == 'CA'}", {"state_2": "CA"}, {"state_2": "NY"}),
    ],
)
def test_comparisons_of_every_type_route(condition, holds, fails):
    imported = leave(condition)
    assert (imported.place("Done", **holds), imported.place("Done", **fails)) == ("director", "hr")
    assert not imported.findings()


@pytest.mark.parametrize(
    "condition",
    [
        "${days > limit}",
        "${days * 2 > 3}",
        "${rules.big(days)}",
        "${days == null}",
        "${retries < 3}",
        "it is long",
        "(" * 900,
    ],
)
def test_any_other_expression_stays_with_a_person(condition):
    imported = leave(condition)
    assert (imported.process.fields, imported.place("To director"), imported.place("To hr")) == ({}, "director", "hr")
    assert "Conditions are not run" in imported.notes


def test_a_person_cannot_choose_past_a_plain_comparison_that_comes_first():
    choice = flows("lead>g board>e hr>e") + flow("g>board", when="${days > 9}") + flow("g>hr", "Odd", "${odd(days)}")
    imported = Imported(model(REVIEW, gateway(), task("board"), task("hr"), choice, flow("g>e", "Usual")))
    assert imported.place("To board", days=10) == "board"
    assert imported.run(days=10).play(Step.model_validate({"decide": "USUAL", "as": "lead_1"})).refusal
    assert imported.status("Usual", days=9) == "complete"


@pytest.mark.parametrize(
    ("yes", "no", "labels"),
    [
        ("${approved}", "${!approved}", ("Approved", "Rejected")),
        ("= approved = true", "", ("Approved", "Rejected")),
        ("${rejected == 'false'}", "${rejected == 'true'}", ("Not rejected", "Rejected")),
        ("${result == 'pass'}", "${result == 'reject'}", ("Pass", "Reject")),
        ("${ok == 'y' || ok == 'Y'}", "${ok == 'n' || ok == 'N'}", ("Approved", "Rejected")),
        ("${outcome == '通过'}", "${outcome == '驳回'}", ("通过", "驳回")),
        ("${승인여부 == 'Y'}", "${승인여부 == 'N'}", ("Approved", "Rejected")),
    ],
)
def test_what_the_decider_answers_is_an_outcome_and_no_field(yes, no, labels):
    imported = Imported(model(REVIEW, gateway(), flow("lead>g"), flow("g>e", when=yes), flow("g>e", when=no)))
    assert ([imported.status(label) for label in labels], imported.process.fields) == (["complete", "denied"], {})


def test_a_code_after_a_review_is_the_reviewers_and_its_meaning_is_asked():
    choice = flow("g>e", when="${sp == 1}") + flow("g>e", when="${sp == 0}")
    imported = Imported(model(REVIEW, gateway(), flow("lead>g"), choice))
    assert (imported.process.fields, imported.asked) == ({}, ["P.LEAD_REVIEW.ANSWER_1", "P.LEAD_REVIEW.ANSWER_0"])


def test_one_answer_is_routed_on_by_data():
    choice = [flow("g>e", "Short", "${pass && days <= 3}"), flow("g>hr", "Long", "${pass and days > 3}")]
    imported = Imported(
        model(REVIEW, gateway(), task("hr"), flows("lead>g hr>e"), *choice, flow("g>e", when="${!pass}"))
    )
    assert [imported.place("Approved", days=days) for days in (3, 4)] == ["End", "hr"]
    assert (imported.status("Rejected", days=4), imported.findings()) == ("denied", [])


def test_the_reviewer_answers_though_a_machine_step_comes_before_the_gateway():
    choice = flow("g>e", "Yes", "${approved}") + flow("g>e", "No", "${!approved}")
    imported = Imported(model(REVIEW, node("serviceTask", "m", "Record"), gateway(), flows("lead>m m>g"), choice))
    assert (imported.status("Yes", "Done"), imported.status("No", "Done")) == ("complete", "denied")


def test_a_score_is_given_at_the_machine_step_before_and_not_by_the_requester():
    choice = gateway() + flows("s>m m>g g>e director>e") + flow("g>director", when="${riskScore > 7}")
    imported = Imported(model(node("serviceTask", "m", "Score"), task("director"), end(), choice))
    assert DryRun(imported.process).play(Step(start={"data": {"riskScore": 1}})).refusal.code == "read_only"
    run = imported.run()
    assert decide(run, "Done").refusal.code == "missing_value"
    assert (decide(run, "Done", riskScore=8).refusal, run.request.state, imported.findings()) == (None, "DIRECTOR", [])


def test_the_reviewer_has_the_last_word_on_a_yes_or_no_that_may_be_theirs():
    run = leave("${urgent}").run(urgent=False)
    assert (decide(run, "Done", urgent=True).refusal, run.request.state) == (None, "DIRECTOR")


def test_a_form_gives_a_field_its_label_and_choices():
    kinds = '<x:formProperty id="kind" name="Kind of leave"><x:value id="sick"/><x:value id="annual"/></x:formProperty>'
    start = node("startEvent", "s", inside=f"<extensionElements>{kinds}</extensionElements>")
    field = leave("${kind == 'sick'}", start=start).process.fields["kind"]
    assert (field.label, field.choices, field.required) == ("Kind of leave", ("sick", "annual"), True)


@pytest.mark.parametrize(("back_to", "editable"), [("lead", ("days",)), ("hr", ())])
def test_rework_may_change_a_field_only_if_it_then_routes_again(back_to, editable):
    choice = flows(f"lead>g g>hr director>hr r>{back_to}") + flow("g>director", when="${days > 3}")
    rework = task("r", "", form('id="days"'), x_assignee="${initiator}") + flow("hr>r", "Rejected") + flow("hr>e", "OK")
    start = node("startEvent", "s", inside=form('id="days"'))
    imported = Imported(model(REVIEW, gateway(), task("director"), task("hr"), choice, rework, start=start))
    assert (imported.process.spec.states["R"].edit, imported.findings()) == (editable, [])


@pytest.mark.parametrize(
    ("question", "small", "large"),
    [
        ("", {"when": "${days > 0 && days <= 3}"}, {"when": "${days >= 4}"}),
        ("", {"name": "days ≤ 3"}, {"name": "days > 3"}),
        ("days > 3?", {"name": "No"}, {"name": "Yes"}),
        ("days", {"name": "<= 3"}, {"name": "> 3"}),
    ],
)
def test_a_gateway_at_the_start_routes_by_itself_and_leaves_no_gap(question, small, large):
    choice = gateway(name=question) + flow("g>a", **small) + flow("g>b", **large)
    imported = Imported(model(task("a"), task("b"), end(), choice, flows("s>g a>e b>e")))
    assert [imported.place(days=days) for days in ("0", "3", "3.5", "4")] == ["a", "a", "b", "b"]
    assert not imported.findings()


def test_a_gap_in_the_model_is_told():
    choice = flow("g>e", when="${days < 3}") + flow("g>hr", when="${days > 3}")
    imported = Imported(model(REVIEW, gateway(), task("hr"), flows("lead>g hr>e"), choice))
    assert ("no flow is taken" in imported.notes, "condition_gap" in imported.findings()) == (True, True)


TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}


def random_condition(dice, depth=2):
    """Its text, and what it means."""
    if not depth or dice.random() < 0.3:
        name, sign, limit = dice.choice("xy"), dice.choice(list(TESTS)), dice.choice((5, 7))
        return f"{name} {sign} {limit}", lambda data: TESTS[sign](data[name], limit)
    (one, first), (other, second) = random_condition(dice, depth - 1), random_condition(dice, depth - 1)
    return dice.choice(
        [
            (f"({one} && {other})", lambda data: first(data) and second(data)),
            (f"({one} or {other})", lambda data: first(data) or second(data)),
            (f"!({one})", lambda data: not first(data)),
        ]
    )


@pytest.mark.parametrize("seed", range(30))
def test_chained_gateways_take_the_first_flow_that_holds_without_overlap(seed):
    dice = random.Random(seed)
    conditions = {ends: random_condition(dice) for ends in ("g>a", "g>h", "g>b", "h>c", "h>a")}
    drawn = [flow(ends, when=f"${{{text}}}") for ends, (text, _) in conditions.items()]
    gateways = gateway("g", default="g-d") + gateway("h", default="h-b")
    imported = Imported(model(REVIEW, gateways, *map(task, "abcd"), flows("lead>g g>d h>b a>e b>e c>e d>e"), *drawn))
    for x, y in product(range(4, 9), repeat=2):
        data, place = {"x": x, "y": y}, "g"
        while place in "gh":
            holding = (ends[2] for ends, (_, holds) in conditions.items() if ends[0] == place and holds(data))
            place = next(holding, "d" if place == "g" else "b")
        assert imported.place("Done", **{key: data[key] for key in imported.process.fields}) == place
    assert set(imported.findings()) <= {"unreachable"}


def test_conditions_that_multiply_stay_with_a_person_or_are_refused():
    pairs = [f"(a{n} > 1 || b{n} > 1)" for n in range(12)]
    assert not leave(f"${{{' && '.join(pairs)}}}").process.fields
    chain = [gateway(f"g{n}") + flow(f"g{n}>g{n + 1}", when=f"${{{pair}}}") for n, pair in enumerate(pairs)]
    with pytest.raises(FileError, match="too many ways"):
        read_any(model(REVIEW, *chain, gateway("g12"), flows("lead>g0 g12>e")).encode(), "a.bpmn")


def captioned(above, rest):
    steps = task("Check"), task("Board"), gateway(), end()
    return Imported(model(*steps, flows("s>Check Check>g Board>e"), flow("g>Board", above), flow("g>e", rest)))


@pytest.mark.parametrize(("field", "limit"), [("金额", "1万"), ("金額", "1万円"), ("금액", "1만 원")])
def test_a_caption_may_count_in_ten_thousands(field, limit):
    imported = captioned(f"{field} > {limit}", f"{field} <= {limit}")
    assert [imported.place("Done", **{field: each}) for each in ("10001", "10000")] == ["Board", "End"]
    assert not imported.asked


@pytest.mark.parametrize(
    ("field", "limit"), [("amount", "budget"), ("金额", "1万5千"), ("金額", "予算"), ("금액", "한도")]
)
def test_a_caption_that_compares_and_is_not_read_is_noted_and_its_way_on_is_not_asked_about(field, limit):
    imported = captioned(f"{field} > {limit}", f"{field} <= {limit}")
    assert f"not read as conditions, so a person chooses: “{field} > {limit}”" in imported.notes
    assert imported.asked == [f"P.CHECK.{list(imported.process.states['CHECK'].outcomes)[1]}"]


@pytest.mark.parametrize("caption", ["金额大于1万", "10万円以上", "100만 원 초과", "More than 3 days"])
def test_a_comparison_in_words_is_left_to_a_person_with_a_note(caption):
    choice = gateway() + flow("g>b", caption) + flow("g>e", "Otherwise")
    imported = Imported(model(task("a"), choice, task("b"), end(), flows("s>a a>g b>e")))
    assert f"not read as conditions, so a person chooses: “{caption}”" in imported.notes
