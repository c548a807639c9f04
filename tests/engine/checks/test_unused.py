from tests.engine.checks.designs import codes, one_state


def test_having_test_people_is_no_use_of_a_group():
    assert codes(one_state(rest="groups: [G]\ntest_people: {member: {groups: G}}")) == [("unused", "group:G")]
