"""What activities copy into a field that conditions read."""

import pytest

from tests.engine.checks.designs import design, found, replayed


def copying(value, into, test, others=""):
    return design(f"""
        fields: {{word: {{type: {into}, at_start: false}}, {others}}}
        activities: {{COPY: {{type: set_field, field: word, value: "{value}"}}}}
        states:
          A: {{kind: start, outcomes: {{GO: {{qualifiers: [SOON, LATE], then: COPY, next: B}}}}}}
          B:
            outcomes:
              GO: {{when: {{word: {test}}}, next: Y}}
              STOP: {{ends: denied}}
          Y: {{kind: complete}}
        rules: [never: Y]
    """)


@pytest.mark.parametrize(
    ("value", "into", "test", "others", "copied"),
    [
        ("{title}", "text", "{eq: please}", "", "please"),
        ("{note}", "text", "{eq: please}", "", "please"),
        ("{qualifier}", "text", "{eq: Late}", "", "Late"),
        ("{a}", "text", "{eq: please}", "a: {}", "please"),
        ("{a}", "number", "{gt: 10, lt: 11}", "a: {}", "10.5"),
        ("{a}", "number", "{gt: 10, lt: 11}", "a: {type: number}", "10.5"),
        ("{a}", "person", "{eq: kim}", "a: {type: person}", "kim"),
        ("{a}-{b}", "text", "{eq: EU-7}", "a: {}, b: {type: number}", "EU-7"),
        ("Team {a}", "text", "{eq: Team Red}", "a: {type: choice, choices: [Blue, Red]}", "Team Red"),
    ],
)
def test_the_one_value_that_gets_through_is_found(value, into, test, others, copied):
    process = copying(value, into, test, others)
    [finding] = found(process, "rule_broken")
    assert str(replayed(process, finding).request.data["word"]) == copied


def test_what_no_copy_can_give_is_proved_impossible():
    assert found(copying("{a}", "number", "{gt: 10}", "a: {type: number, max: 10}"), "rule_broken") == []
    assert found(copying("Team {a}", "text", "{eq: Red}", "a: {}"), "rule_broken") == []


def test_a_reminder_is_followed_through_each_repeat():
    text = """
        fields: {strikes: {type: number, at_start: false}, next: {type: number, at_start: false}}
        activities:
          COUNT: {type: set_field, field: strikes, value: "{next}"}
          MORE: {type: set_field, field: next, value: "2"}
        states:
          A:
            kind: start
            reminders: {after: 1d, every: 1d, run: [COUNT, MORE]}
            outcomes: {OUT: {when: {strikes: {eq: 2}}, next: Y}, EXPIRED: {after: LIMIT, ends: denied}}
          Y: {kind: complete}
        rules: [never: Y]
    """
    assert found(design(text.replace("LIMIT", "3d")), "rule_broken")
    assert found(design(text.replace("LIMIT", "2d")), "rule_broken") == []
