import random
from datetime import datetime, timedelta
from pathlib import Path

import pytest
from pydantic import ValidationError

from engine.definition.compile import compile_document
from engine.definition.time.calendar import Calendar, CalendarSpec
from engine.definition.time.durations import read_duration
from engine.definition.time.public_holidays import places
from engine.formats.process_file import read_file
from engine.scenarios.playing.runner import run_scenarios

SEOUL = {"timezone": "Asia/Seoul", "country": "KR", "hours": "09:00-18:00"}
NEW_YORK = {"timezone": "America/New_York"}
LUNCH = {"hours": ["09:00-12:00", "13:00-18:00"]}
LATE = {"hours": "22:00-06:00"}
SCOTLAND = {"country": "gb", "region": "scotland"}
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
        pytest.param(LUNCH, "2024-01-08T11:00Z", "2bh", "2024-01-08T14:00Z", id="over lunch"),
        pytest.param(LUNCH, "2024-01-08T12:30Z", "1bd", "2024-01-09T12:00Z", id="a day is its spans"),
        pytest.param(LATE, "2024-01-13T02:00Z", "2bh", "2024-01-13T04:00Z", id="Friday's shift on Saturday"),
        pytest.param(LATE, "2024-01-08T02:00Z", "1bd", "2024-01-09T06:00Z", id="no shift began on Sunday"),
        pytest.param({"hours": "09:00-26:00"}, "2024-01-08T23:00Z", "3bh", "2024-01-09T02:00Z", id="counting on"),
        pytest.param({"open": "2024-01-13"}, "2024-01-12T12:00Z", "1bd", "2024-01-13T12:00Z", id="an open date"),
        pytest.param({"country": "CN"}, "2024-09-27T12:00Z", "1bd", "2024-09-29T12:00Z", id="a make-up Sunday"),
        pytest.param(
            {"country": "CN", "closed": "2024-09-29"}, "2024-09-27T12:00Z", "1bd", "2024-09-30T12:00Z", id="not for us"
        ),
        pytest.param(SCOTLAND, "2025-04-17T12:00Z", "1bd", "2025-04-21T12:00Z", id="Scotland works on Easter Monday"),
        pytest.param({"country": "GB"}, "2025-04-17T12:00Z", "1bd", "2025-04-22T12:00Z", id="most of the UK does not"),
        pytest.param({"country": "DE"}, "2024-10-30T12:00Z", "1bd", "2024-10-31T12:00Z", id="half is not most"),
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
        ({"hours": "09:00-05:00"}, "24-hour clock"),
        ({"hours": "09:00-13:00, 12:00-18:00"}, "end after they begin"),
        ({"hours": "13:00-18:00, 17:00-20:00"}, "within 24 hours"),
        ({"country": "GB", "region": "Scotlnd"}, "like Scotland"),
        ({"region": "SCT"}, "needs its country"),
        ({"closed": "2024-01-09", "open": "9 Jan 2024"}, "closed and as open"),
        ({"hours": "09:00-09:01"}, "15 minutes"),
        ({"workdays": []}, "at least one"),
        ({"closed": "01/02/2024"}, "2024-02-01 or 2024-01-02"),
    ],
)
def test_a_calendar_that_cannot_work_is_refused_with_advice(settings, advice):
    with pytest.raises(ValidationError, match=advice):
        CalendarSpec(**settings)


def test_the_bank_holidays_of_the_uk_hold_without_a_region():
    (process,) = compile_document(read_file(Path(__file__).parents[3] / "faults" / "uk-holidays.yaml")).values()
    assert [result.passed for result in run_scenarios(process)] == [True, True]


def test_regions_are_offered_by_name_after_the_whole_country():
    assert [code for code in places() if code.startswith("GB")] == [
        "GB-nationwide",
        "GB-ENG",
        "GB-NIR",
        "GB-SCT",
        "GB-WLS",
    ]
    assert [code for code in places() if code.startswith("US")][:3] == ["US-nationwide", "US-AL", "US-AK"]


def test_a_country_whose_regions_differ_is_offered_only_by_region():
    assert {"KR", "PL", "GB-SCT", "US-nationwide"} <= places().keys()
    assert "GB" not in places()
    for code in places():
        country, _, region = code.partition("-")
        assert CalendarSpec(country=country, region=region).region == region


@pytest.mark.parametrize(("country", "year"), [("CN", 2060), ("IN", 2036), ("JP", 2100)])
def test_a_year_without_data_is_known_until_the_owner_lists_its_days(country, year):
    known, moment = (datetime.fromisoformat(f"{each}-06-01T00:00Z") for each in (2024, year))
    assert Calendar(CalendarSpec(country=country)).year_without_data(known, known) is None
    assert Calendar(CalendarSpec(country=country)).year_without_data(moment, moment) == year
    assert Calendar(CalendarSpec(country=country, closed=f"{year}-05-01")).year_without_data(moment, moment) is None
