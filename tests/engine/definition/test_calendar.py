import random
from datetime import datetime, timedelta

import pytest
from pydantic import ValidationError

from engine.definition.calendar import Calendar, CalendarSpec
from engine.definition.durations import read_duration

SEOUL = {"timezone": "Asia/Seoul", "country": "KR", "hours": "09:00-18:00"}
NEW_YORK = {"timezone": "America/New_York"}
NIGHTS = {**NEW_YORK, "workdays": ["sat", "sun", "mon"], "hours": "00:00-06:00"}


@pytest.mark.parametrize(
    ("settings", "start", "duration", "end"),
    [
        pytest.param({}, "2024-01-06T20:00Z", "0", "2024-01-06T20:00Z", id="zero is now, even on a Saturday"),
        pytest.param({}, "2024-01-05T16:45Z", "30m", "2024-01-05T17:15Z", id="minutes ignore working hours"),
        pytest.param({}, "2024-01-08T03:00Z", "4bh", "2024-01-08T13:00Z", id="before opening"),
        pytest.param({}, "2024-01-08T13:00Z", "4bh", "2024-01-08T17:00Z", id="ending at closing is due then"),
        pytest.param({}, "2024-01-08T13:01Z", "4bh", "2024-01-09T09:01Z", id="a minute past closing"),
        pytest.param({}, "2024-01-08T17:00Z", "1bh", "2024-01-09T10:00Z", id="starting at closing"),
        pytest.param({}, "2024-01-12T15:00Z", "3bd", "2024-01-17T15:00Z", id="over a weekend"),
        pytest.param({}, "2024-12-25T09:00Z", "1bd", "2024-12-25T17:00Z", id="no holidays by default"),
        pytest.param({"closed": "2024-01-09"}, "2024-01-08T12:00Z", "1bd", "2024-01-10T12:00Z", id="a closed date"),
        pytest.param(SEOUL, "2024-09-13T17:00+09:00", "2bh", "2024-09-19T10:00+09:00", id="over Chuseok"),
        pytest.param(SEOUL, "2024-12-31T12:00+09:00", "1bd", "2025-01-02T12:00+09:00", id="into another year"),
        pytest.param(SEOUL, "2024-01-07T23:30Z", "1bd", "2024-01-08T18:00+09:00", id="Monday there, Sunday in UTC"),
        pytest.param(NEW_YORK, "2024-03-08T16:00-05:00", "2bh", "2024-03-11T10:00-04:00", id="clocks go forward"),
        pytest.param(NEW_YORK, "2024-11-01T16:00-04:00", "2bh", "2024-11-04T10:00-05:00", id="clocks go back"),
        pytest.param(NEW_YORK, "2024-03-09T12:00-05:00", "1d", "2024-03-10T13:00-04:00", id="a day is 24 hours"),
        pytest.param(NIGHTS, "2024-03-10T00:00-05:00", "6bh", "2024-03-11T01:00-04:00", id="a shift an hour short"),
        pytest.param(NIGHTS, "2024-11-03T00:00-04:00", "7bh", "2024-11-03T06:00-05:00", id="a shift an hour long"),
        pytest.param({"hours": "00:00-24:00"}, "2024-01-12T12:00Z", "1bd", "2024-01-15T12:00Z", id="round the clock"),
    ],
)
def test_a_duration_ends(settings, start, duration, end):
    calendar = Calendar(CalendarSpec(**settings))
    moment = datetime.fromisoformat(start).astimezone(calendar.zone)
    assert calendar.add(moment, read_duration(duration)) == datetime.fromisoformat(end)


@pytest.mark.parametrize("settings", [SEOUL, NEW_YORK, NIGHTS])
def test_working_time_agrees_with_counting_hour_by_hour(settings):
    spec, chance = CalendarSpec(**settings), random.Random(1)
    calendar, opens, closes = Calendar(spec), int(spec.hours[:2]), int(spec.hours[6:8])
    for _ in range(150):
        start = moment = datetime.fromisoformat("2024-01-01T00:00Z") + timedelta(hours=chance.randrange(9000))
        left = hours = chance.randint(1, 60)
        while left:
            local = moment.astimezone(calendar.zone)
            left -= calendar.is_workday(local.date()) and opens <= local.hour < closes
            moment += timedelta(hours=1)
        assert calendar.add(start, read_duration(f"{hours}bh")) == moment


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"timezone": "Asia/Soul"}, "Asia/Seoul"),
        ({"country": "Korea"}, "two-letter"),
        ({"hours": "17:00-09:00"}, "end after they begin"),
        ({"hours": "09:00-09:01"}, "15 minutes"),
        ({"workdays": []}, "at least one"),
        ({"closed": "01/02/2024"}, "2024-02-01 or 2024-01-02"),
    ],
)
def test_a_calendar_that_cannot_work_is_refused_with_advice(settings, advice):
    with pytest.raises(ValidationError, match=advice):
        CalendarSpec(**settings)
