from engine.definition.spec.places import Place
from engine.scenarios.writing import mentions
from tests.engine.checks.designs import design, one_state


def test_a_test_names_those_from_whom_it_expects_a_field_to_be_hidden():
    rest = """
fields: {pay: {visible_to: requester}}
test_people: {al: {}}
scenarios: {Secret: [{start: {}}, {expect: {hidden: {al: [pay]}}}]}"""
    named = mentions.tests_mentioning(design(one_state(rest=rest)), Place("person", "al"))
    assert list(named) == [Place("scenario", "Secret")]
