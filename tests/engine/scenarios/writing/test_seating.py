from engine.definition.spec import scenario
from engine.scenarios.playing.cast import made_up_people
from engine.scenarios.writing.seating import already_joined, joining, seated
from tests.engine.checks.designs import design, one_state
from tests.engine.harness import steps

SIGNING = one_state("by: group:G, ends: complete", rest="groups: [G]\n")


def test_a_group_gets_a_spare_unless_the_run_would_then_fail():
    process = design(SIGNING)
    made_up = made_up_people(process)
    assert list(seated(process, made_up)) == ["g_member", "second_g_member"]
    assert seated(process, made_up, steps("start: {}\nexpect: {waiting_for: g_member}")) == made_up


def test_people_who_would_upset_a_saved_test_join_in_their_own():
    process = design(SIGNING + "scenarios: {Nobody is there: [start: {}, expect: {stuck: true}]}")
    made_up = made_up_people(process)
    assert seated(process, made_up) is None
    people, [step] = joining(process, made_up)
    assert (people["g_member"].groups, step.join) == ({}, {"g_member": {"G": {}}})


def test_only_those_named_after_their_group_start_in_it():
    made_up = dict.fromkeys(["g_member", "employee"], scenario.TestPerson())
    rest, people = already_joined(steps("join: {g_member: G, employee: G}\nstart: {}"), made_up)
    assert [step.plain() for step in rest] == [{"join": {"employee": "G"}}, {"start": {}}]
    assert [person.groups for person in people.values()] == [{"G": {}}, {}]
