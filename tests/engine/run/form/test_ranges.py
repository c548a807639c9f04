from tests.engine.harness import play
from tests.engine.run.form.forms import with_fields


def test_a_bound_by_another_field_is_checked_when_either_changes_and_a_blank_sets_none():
    play(
        with_fields("low: {type: number}\nhigh: {type: number, min: {field: LOW}}"),
        """
        start: {data: {low: 1, high: 0}}, refused: invalid_value
        start: {data: {high: -5}}
        edit: {low: 0}, refused: invalid_value
        edit: {low: 0, high: 0}
        edit: {high: -1}, refused: invalid_value
        edit: {low: null, high: -1}
        """,
    )


def test_a_date_that_was_today_or_later_stays_valid():
    play(
        with_fields("day: {type: date, min: today, max: {field: last}}\nlast: {type: date}\nmemo: {}"),
        """
        start: {data: {day: 2024-01-07}}, refused: invalid_value
        start: {data: {day: 2024-01-08}}
        wait: 5d
        edit: {day: 2024-01-08, memo: x, last: 2024-01-20}
        edit: {day: 2024-01-09}, refused: invalid_value
        edit: {last: 2024-01-07}, refused: invalid_value
        """,
    )


def test_today_and_the_start_are_in_the_calendars_zone():
    fields = "day: {type: date, max: today}\nbegan: {type: date, computed: {days_after: [started, 0]}}"
    play(
        with_fields(fields, "calendar: {timezone: Asia/Seoul}"),
        """
        start: {at: "2024-01-08T20:00:00+00:00", data: {day: 2024-01-10}}, refused: invalid_value
        start: {at: "2024-01-08T20:00:00+00:00", data: {day: 2024-01-09}}
        wait: 3d
        edit: {day: 2024-01-12}
        expect: {data: {began: 2024-01-09}}
        """,
    )


def test_for_today_a_cell_has_not_changed_if_its_column_held_that_value():
    play(
        with_fields("t: {type: table, columns: {day: {type: date, min: today}, other: {type: date}}}"),
        """
        start: {data: {t: [{day: 2024-01-08, other: 2024-01-09}]}}
        wait: 5d
        edit: {t: [{day: 2024-01-20}, {day: 2024-01-08, other: 2024-01-09}, {day: 2024-01-08}]}
        edit: {t: [{day: 2024-01-09}]}, refused: invalid_value
        """,
    )


def test_in_a_column_a_bound_is_a_column_of_the_row_or_else_a_field():
    play(
        with_fields("""
            floor: {type: number}
            cap: {type: number}
            t:
              type: table
              columns: {floor: {type: number}, n: {type: number, min: {field: floor}, max: {field: cap}}}
        """),
        """
        start: {data: {floor: 100, cap: 9, t: [{floor: 1, n: 1}, {floor: 5, n: 5}, {n: -3}]}}
        edit: {t: [{floor: 5, n: 1}, {floor: 1, n: 5}]}, refused: invalid_value
        edit: {cap: 4}, refused: invalid_value
        edit: {cap: 5, floor: 200}
        """,
    )


def test_a_command_may_not_take_a_computed_value_out_of_its_range():
    play(
        with_fields("""
            rate: {type: number}
            t:
              type: table
              columns: {n: {type: number}, cost: {type: number, max: 10, computed: {product: [n, rate]}}}
            total: {type: number, max: 15, computed: {sum: t.cost}}
        """),
        """
        start: {data: {rate: 1, t: [{n: 8}, {n: 8}]}}, refused: invalid_value
        start: {data: {rate: 1, t: [{n: 6}]}}
        edit: {rate: 2}, refused: invalid_value
        """,
    )


def test_a_field_called_today_or_started_wins():
    play(
        with_fields("""
            Started: {type: date}
            today: {type: date, max: today}
            day: {type: date, max: today}
            age: {type: number, computed: {difference: [day, started]}}
        """),
        """
        start: {data: {today: 2024-01-09}}, refused: invalid_value
        start: {data: {today: 2020-01-01, day: 2020-01-02}}, refused: invalid_value
        start: {data: {started: 2030-01-01, day: 2030-01-03}}
        expect: {data: {age: 2}}
        """,
    )
