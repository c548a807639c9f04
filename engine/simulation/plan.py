"""A plan: how many requests come, who is there, and what each state takes. All its times are working time."""

import re
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, PlainSerializer, ValidationError, model_validator

from engine.definition import fields
from engine.definition.compiled import Process, State
from engine.definition.keys import KeyMap
from engine.definition.paths import key_of
from engine.definition.spec.faults import Fault, faults
from engine.definition.spec.settings import Keyed, KeyPath, Label, SettingError, Settings, did_you_mean, distinct_keys
from engine.definition.time.durations import Duration, read_duration
from engine.messages import joined, list_of, say, say_number, sentences

MAX_DAYS = 2_500
FEWEST_RUNS, MAX_RUNS = 4, 100
MAX_PEOPLE = 1_000  # in a group
MAX_REQUESTS = 5_000_000  # in all runs together
_MAX_SHARE = 10**9
_NUMBER = re.compile(r"[0-9]{1,12}(\.[0-9]+)?|\.[0-9]+")
_DAYS = re.compile(r"[-+]?[0-9]{1,4}")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}\.[0-9]{3}")


def _number(least: float, most: float, whole: bool = False, unit: str = "") -> BeforeValidator:
    def read(given: Any) -> float:
        text = str(given).strip().removesuffix(unit).strip()
        number = given if type(given) in (int, float) else float(text) if _NUMBER.fullmatch(text) else -1
        if isinstance(given, str) and not unit and _GROUPED.fullmatch(text):
            raise ValueError(say("“%(text)s” could be thousands or decimals. Write it another way.", text=text))
        if not least <= number <= most or (whole and number % 1):
            named = {"text": str(given)[:40], "least": str(least), "most": say_number(int(most))}
            if whole:
                raise ValueError(say("“%(text)s” is not a whole number from %(least)s to %(most)s.", **named))
            raise ValueError(say("“%(text)s” is not a number from %(least)s to %(most)s.", **named))
        return int(number) if whole else number

    return BeforeValidator(read)


def _check_time(text: str) -> str:
    duration = read_duration(text)
    if duration.unit == "d":
        problem = say("A plan counts only working time, so “%(text)s” is unclear.", text=text)
        raise ValueError(sentences(problem, say("Write %(days)s for working days.", days=f"{duration.amount}bd")))
    return str(duration)


def _check_shares(shares: Mapping[str, float]) -> Mapping[str, float]:
    if shares and not any(shares.values()):
        raise ValueError(say("At least one share must be above 0."))
    return shares


_PLAIN = PlainSerializer(lambda number: number if number % 1 else int(number))
Time = Annotated[Label, AfterValidator(_check_time)]
Share = Annotated[float, _number(0, _MAX_SHARE, unit="%"), _PLAIN]
Shares = Annotated[Mapping[KeyPath, Share], AfterValidator(distinct_keys), AfterValidator(_check_shares)]


class StatePlan(Settings):
    """Both times are means, for each vote. Work is exponential, and so is a delay with the usual spread."""

    work: Time = "0"
    delay: Time = "0"  # before it joins the queue. It takes up nobody.
    spread: Annotated[float, _number(0, 3), _PLAIN] = 1  # of the delay: its standard deviation over its mean
    outcomes: Shares = {}
    next: Shares = {}  # where whoever decides also chooses the next state


class Plan(Settings):
    arrivals_per_day: Annotated[float, _number(0.01, 100_000), _PLAIN]
    days: Annotated[int, _number(1, MAX_DAYS, whole=True)] = 250
    seed: Annotated[int, _number(0, 10**9, whole=True)] = 1
    runs: Annotated[int, _number(1, MAX_RUNS, whole=True)] | None = None  # or as many as are quickly done
    based_on: Annotated[int, _number(1, 10**9, whole=True)] | None = None  # so many real requests
    people: Keyed[Annotated[int, _number(0, MAX_PEOPLE, whole=True)]] = {}
    starts: Shares = {}  # where there are several start states
    states: Annotated[Mapping[KeyPath, StatePlan], AfterValidator(distinct_keys)] = {}
    fields: Keyed[Annotated[Mapping[Label, Share], AfterValidator(_check_shares)]] = {}

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        if (self.runs or FEWEST_RUNS) * self.requests > MAX_REQUESTS:
            problem = say("Days, arrivals and runs multiply to over %(most)s requests.", most=say_number(MAX_REQUESTS))
            raise SettingError("arrivals_per_day", sentences(problem, say("Lower one of them.")))
        return self

    @property
    def requests(self) -> float:
        """In each run."""
        return self.days * self.arrivals_per_day

    def for_state(self, path: str) -> StatePlan:
        return KeyMap(self.states).find(path) or StatePlan()


def seconds_of(process: Process, time: str) -> float:
    return process.calendar.length(read_duration(time)).total_seconds()


def time_of(seconds: float) -> str:
    """As a plan writes it, to three digits or so."""
    amount, unit = (seconds / 60, "m") if seconds < 2 * 3600 else (min(seconds / 3600, 20_000), "h")
    return str(Duration(round(Decimal(amount), 2 if amount < 10 else 1 if amount < 100 else 0), unit))


def next_states(state: State) -> list[str]:
    """Their keys, within the level."""
    options = (option for outcome in state.while_open.values() for option in outcome.options)
    return list(dict.fromkeys(key_of(option.state) for option in options if option.state))


def offers_a_choice(state: State) -> bool:
    """Whether somebody may have to choose the next state."""
    decided = (outcome.options for outcome in state.while_open.values() if outcome.actions)
    return any(sum(not (each.when or each.otherwise) for each in options) > 1 for options in decided)


class BadPlan(Exception):
    def __init__(self, found: list[Fault]) -> None:
        self.faults = found
        super().__init__(sentences(*(joined(": ", [".".join(map(str, path)), message]) for path, message in found[:5])))


def plan_for(data: Mapping[str, Any], *processes: Process) -> Plan:
    """Whatever it names must be in one of the processes."""
    try:
        plan = Plan.model_validate(data)
    except ValidationError as error:
        raise BadPlan(faults(error, Plan)) from None
    if found := _misfits_of_all(plan, processes):
        raise BadPlan(found)
    return plan


def _misfits_of_all(plan: Plan, processes: tuple[Process, ...]) -> list[Fault]:
    found = [{fault.path: fault for fault in _misfits(plan, process)} for process in processes]
    deepest = sorted((fault for each in found for fault in each.values()), key=lambda fault: -len(fault.path))
    everywhere = (f for f in deepest if all(f.path in each or f.path[:2] in each for each in found))
    return list({fault.path: fault for fault in everywhere}.values())


def _misfits(plan: Plan, process: Process) -> Iterator[Fault]:
    for key in plan.people:
        if not process.groups.spelling(key):
            yield _unknown(("people", key), say("There is no group %(key)s.", key=key), process.groups)
    for key in (key for key in plan.starts if not process.starts.spelling(key)):
        yield _unknown(("starts", key), say("“%(name)s” is not a start state.", name=key), process.starts)
    for path, planned in plan.states.items():
        if not (state := process.states.find(path)):
            yield _unknown(("states", path), say("There is no state %(key)s.", key=path), process.states)
            continue
        for key in (key for key in planned.outcomes if not state.while_open.find(key)):
            problem = say("%(state)s has no outcome %(key)s.", state=state.key, key=key)
            yield _unknown(("states", path, "outcomes", key), problem, state.while_open)
        following = KeyMap(dict.fromkeys(next_states(state)))
        for key in (key for key in planned.next if not following.spelling(key_of(key))):
            problem = say("%(state)s does not lead to %(key)s.", state=state.key, key=key)
            yield _unknown(("states", path, "next", key), problem, following)
    for key, values in plan.fields.items():
        if not (field := process.fields.find(key)):
            yield _unknown(("fields", key), say("There is no field %(key)s.", key=key), process.fields)
        elif not can_be_planned(field):
            problem = say("A plan cannot give %(key)s, which is computed or holds people, rows or files.", key=key)
            yield Fault(("fields", key), problem)
        else:
            for value in values:
                try:
                    if days_from_today(field, value) is None:
                        field.read(value)
                except ValueError as error:
                    yield Fault(("fields", key, value), str(error))


def days_from_today(field: fields.Field, value: str) -> timedelta | None:
    """A plan gives a date as the days from when it is filled in."""
    return timedelta(int(value)) if field.holds is date and _DAYS.fullmatch(value) else None


def can_be_planned(field: fields.Field) -> bool:
    return not (field.computed or field.names_people or field.holds_rows or field.holds_files)


def _unknown(path: tuple[str, ...], problem: str, known: Mapping[str, Any]) -> Fault:
    choices = say("Choose from %(names)s.", names=list_of(known, "or", most=12)) if known else ""
    return Fault(path, sentences(problem, did_you_mean(path[-1], known) or choices))
