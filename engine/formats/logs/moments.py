"""Times as logs write them. What could be read in two ways is asked about."""

import re
import unicodedata
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from engine.formats.errors import FileError, Problem
from engine.formats.importing.choices import Question, Unclear
from engine.formats.logs.choices import LogChoices
from engine.messages import list_of, say, sentences

ORDERS: dict[str, str] = {
    "dmy": say("Day, month, year"),
    "mdy": say("Month, day, year"),
    "ymd": say("Year, month, day"),
}

_MONTHS = "january february march april may june july august september october november december"  # not a message
_MONTH_NUMBERS = {name[:size]: n for n, name in enumerate(_MONTHS.split(), 1) for size in (3, 4, 9)}
# Only abbreviations that mean one thing: CST, IST and BST each mean several.
_ZONE_HOURS = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "kst": 9, "jst": 9}
_ZONE_HOURS |= {"est": -5, "edt": -4, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_WRITTEN = re.compile(  # not a message
    r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
    r"(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?[-/.년年 ] ?"
    r"(\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?,?[-/.월月 ] ?(\d{1,4})[.일日]?"
    r"(?: ?\(.\))?(?:(?:,? |t| at |(?<=日))(오전|오후|午前|午後|上午|下午)? ?"
    r"(\d{1,2})[:.](\d\d)(?:[:.](\d\d)(?:[.,:](\d{1,9}))?)? ?(?:([ap])\.?m\.?)?"
    r" ?([a-z]{1,4})? ?(?:([-+])(\d{1,2}):?(\d\d)?)?)?"
)
_NUMBER = re.compile(r"(\d+)(?:[.,]\d+)?")
_AFTERNOON = ("p", "오후", "午後", "下午")  # not a message
_EPOCH, _SPREADSHEETS_EPOCH = datetime(1970, 1, 1), datetime(1899, 12, 30)  # noqa: DTZ001
_EARLIEST, _LATEST = -2_208_988_800, 32_503_680_000  # the years 1900 and 3000


class OtherOrder(Exception):
    """Rows have been read with the day first, and one now shows that the month is."""


def questions_of(choices: LogChoices) -> tuple[Question, ...]:
    return (
        Question("dates", "", say("Order of dates"), choices.dates, ORDERS),
        Question("timezone", "", say("Time zone of times that name none"), choices.timezone),
    )


class Clock:
    """Reads the times of one log. A day above 12 in any row settles the order of day and month for all."""

    def __init__(self, choices: LogChoices) -> None:
        self._choices, self._order = choices, choices.dates
        self._in_doubt: tuple[int, str] | None = None
        self._with_zone = self._without_zone = self._twice = 0  # the first line of each sort
        if choices.dates and choices.dates not in ORDERS:
            raise self._unclear(say("The order of dates is %(orders)s.", orders=list_of(ORDERS, "or")))
        try:
            self._zone = ZoneInfo(choices.timezone) if choices.timezone else None
        except (ZoneInfoNotFoundError, ValueError, OSError):
            problem = say("There is no time zone “%(name)s”. Write one like Asia/Seoul.", name=choices.timezone[:40])
            raise self._unclear(problem) from None

    def seconds(self, text: str, line: int) -> float:
        try:
            moment = datetime.fromisoformat(text) if text[4:5] == "-" else self._written(text, line)
        except ValueError:
            moment = self._written(text, line)
        if moment.tzinfo:
            self._with_zone = self._with_zone or line
            seconds = moment.timestamp()
        else:
            self._without_zone = self._without_zone or line
            seconds = self._local(moment, line) if self._zone else (moment - _EPOCH).total_seconds()
        if not _EARLIEST <= seconds < _LATEST:
            raise FileError(say("“%(text)s” is not between the years 1900 and 2999.", text=text[:60]), line=line)
        return seconds

    def _local(self, moment: datetime, line: int) -> float:
        seconds = moment.replace(tzinfo=self._zone).timestamp()
        if not self._twice and moment.replace(tzinfo=self._zone, fold=1).timestamp() > seconds:
            self._twice = line
        return seconds

    def finish(self) -> list[str]:
        """Raises, or gives as notes, what only the whole log can show."""
        if self._in_doubt and not self._order:
            line, text = self._in_doubt
            problem = say("“%(text)s” could have its day or its month first, and no row shows which.", text=text)
            raise self._unclear(Problem(line, sentences(problem, say("Choose the order of dates."))))
        if self._with_zone and self._without_zone and not self._zone:
            problem = say("This time names no time zone, though that on line %(other)s does.", other=self._with_zone)
            raise self._unclear(Problem(self._without_zone, sentences(problem, say("Choose the time zone."))))
        twice = say("Some times came twice, as the clocks went back. They are taken for the first of the two.")
        return [str(Problem(self._twice, twice))] if self._twice else []

    def _unclear(self, problem: Problem | str) -> Unclear:
        return Unclear(questions_of(self._choices), problem)

    def _written(self, text: str, line: int) -> datetime:
        if not (plain := _plain(text)):
            raise FileError(say("This event has no time."), line=line)
        try:
            if found := _WRITTEN.fullmatch(plain):
                first, second, third, *clock = found.groups()
                return datetime.combine(self._day(first, second, third, text, line), _time_of_day(*clock))
            return _counted(plain)
        except (ValueError, KeyError, OverflowError):
            problem = say("“%(text)s” cannot be read as a time.", text=text[:60])
            raise FileError(sentences(problem, say("Write it like 2024-01-31 14:30.")), line=line) from None

    def _day(self, first: str, second: str, third: str, text: str, line: int) -> date:
        if len(first) == 4 and first.isdigit():
            order = "ymd"
        elif first.isalpha():
            order = "mdy"
        elif second.isalpha():
            order = "ymd" if self._order == "ymd" and len(third) < 4 else "dmy"
        elif len(third) == 4:
            order = self._day_or_month_first(int(first), int(second), text, line)
        elif not (order := self._choices.dates):
            problem = say("“%(text)s” does not show which of its numbers is the year.", text=text[:60])
            raise self._unclear(Problem(line, sentences(problem, say("Choose the order of dates."))))
        parts = dict(zip(order, (first, second, third), strict=True))
        year = int(parts["y"])
        if len(parts["y"]) <= 2:
            year += 1900 if year >= 69 else 2000
        return date(year, _MONTH_NUMBERS.get(parts["m"]) or int(parts["m"]), int(parts["d"]))

    def _day_or_month_first(self, first: int, second: int, text: str, line: int) -> str:
        shown = "dmy" if first > 12 >= second else "mdy" if second > 12 >= first else ""
        if shown and self._order and shown != self._order:
            problem = say("“%(text)s” has its day and month in another order than the log’s other dates.", text=text)
            if self._choices.dates:
                problem = say("“%(text)s” does not fit the order of dates.", text=text)
            raise self._unclear(Problem(line, problem))
        if shown == "mdy" and self._in_doubt:
            raise OtherOrder
        self._order = self._order or shown
        if not self._order and first != second:
            self._in_doubt = self._in_doubt or (line, text)
        return self._order or "dmy"


def looks_like_a_time(text: str) -> bool:
    """For suggesting a column. A bare number could be anything."""
    return bool(re.match(r"\d{4}-\d\d-\d\d", text) or _WRITTEN.fullmatch(_plain(text)))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def _time_of_day(*parts: str | None) -> time:
    before, hour, minute, second, fraction, after, *zone = parts
    hours = int(hour or 0)
    if (half := before or after) and hours <= 12:
        hours = hours % 12 + 12 * (half in _AFTERNOON)
    return time(hours, int(minute or 0), int(second or 0), int((fraction or "").ljust(6, "0")[:6]), _zone_of(*zone))


def _zone_of(name: str | None, sign: str | None, hours: str | None, minutes: str | None) -> tzinfo | None:
    if sign:
        return timezone(int(f"{sign}1") * timedelta(hours=int(hours or 0), minutes=int(minutes or 0)))
    return timezone(timedelta(hours=_ZONE_HOURS[name])) if name else None


def _counted(text: str) -> datetime:
    """Its digits tell a spreadsheet's days, 20240131 and 20240131143000 from the seconds or milliseconds since 1970."""
    digits = len(number[1]) if (number := _NUMBER.fullmatch(text)) else 0
    if digits == 5:
        return _SPREADSHEETS_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
    if digits in (10, 13):
        return datetime.fromtimestamp(float(text.replace(",", ".")) / 10 ** (digits - 10), UTC)
    if digits not in (0, 8, 14):
        raise ValueError
    return datetime.fromisoformat((f"{text[:8]}T{text[8:]}" if digits == 14 else text).upper())
