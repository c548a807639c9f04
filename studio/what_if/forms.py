"""The form for two plans. Each row is one setting, and a blank in the second plan means the same as in the first."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, Literal, NamedTuple

from wtforms import Field, SelectField, StringField, TextAreaField

from engine.definition.compiled import Process, State
from engine.definition.keys import fold
from engine.definition.paths import path_in
from engine.definition.words.parts import state_label
from engine.insights.words import state_words
from engine.messages import joined, say
from engine.scenarios.covering.parts import enabled_states
from engine.simulation.forms import routing_fields
from engine.simulation.office import deciding_groups
from engine.simulation.plan import BadPlan, Plan, next_states, offers_a_choice, plan_for
from engine.simulation.ways import usual_shares
from studio.inputs.base import Form, trimmed

SIDES = {"a": say("Plan A"), "b": say("Plan B")}


class Row(NamedTuple):
    section: str
    path: tuple[str, ...]  # in a plan
    label: str
    hint: str = ""
    kind: Literal["number", "time", "values"] = "number"

    def name(self, side: str) -> str:
        return ".".join((side, *self.path))


def _rows(process: Process) -> Iterator[Row]:
    requests = say("Requests")
    yield Row(requests, ("arrivals_per_day",), say("Arrivals in a working day"))
    yield Row(requests, ("days",), say("Working days"))
    for key, state in process.starts.items() if len(process.starts) > 1 else ():
        yield Row(requests, ("starts", key), say("Share that starts in %(state)s", state=state.label))
    for key, least in deciding_groups(process).items():
        yield Row(say("People in each group"), ("people", key), process.groups[key], str(least))
    for state in filter(_is_decided, enabled_states(process)):
        section, at = state_words(process, state.key), ("states", state.key)
        yield Row(section, (*at, "work"), say("Work for each vote"), "0", "time")
        yield Row(section, (*at, "delay"), say("Delay before it is picked up"), "0", "time")
        yield Row(section, (*at, "spread"), say("How much that delay varies, from 0 to 3"), "1")
        outcomes = [each for each in state.while_open.values() if each.actions or state.tracks or not each.is_instant]
        for outcome in outcomes if outcomes[1:] else ():
            yield Row(section, (*at, "outcomes", outcome.key), say("Share of %(outcome)s", outcome=outcome.label))
        for key in next_states(state) if offers_a_choice(state) else ():
            label = state_label(process, path_in(state.track, key))
            yield Row(section, (*at, "next", key), say("Share sent on to %(state)s", state=label))
    for field in routing_fields(process):
        label = (
            say("%(field)s, in days from when it is given", field=field.label) if field.holds is date else field.label
        )
        yield Row(say("Values that decide the way"), ("fields", field.key), label, say("Made up"), "values")
    yield Row(say("Chance"), ("runs",), say("Runs"), say("4 to 20"))
    yield Row(
        say("Chance"), ("based_on",), say("Real requests behind the plan: fewer widen the range of times to close")
    )
    yield Row(say("Chance"), ("seed",), say("Seed"), "1")


def _is_decided(state: State) -> bool:
    return state.status_on_arrival == "open" and any(each.actions for each in state.while_open.values())


def first_plan(process: Process) -> Plan:
    """Something to overwrite, where there is no history."""
    states = {}
    for state in filter(_is_decided, enabled_states(process)):
        shares = usual_shares(list(state.while_open.values()))
        percent = {each.key: round(100 * share / sum(shares.values())) for each, share in shares.items()}
        states[state.key] = {"work": "15m", "outcomes": percent}
    return Plan.model_validate({"arrivals_per_day": 10, "people": deciding_groups(process), "states": states})


class PlansForm(Form):
    rows: list[Row]

    @classmethod
    def for_designs(cls, processes: Sequence[Process], versions: Mapping[str, str]) -> "PlansForm":
        rows = list({row.path: row for process in processes for row in _rows(process)}.values())
        members: dict[str, Any] = {"rows": rows}
        for side, plan in SIDES.items():
            choices = {"": say("The same")} | dict(versions) if side == "b" else dict(versions)
            members[side] = SelectField(joined(", ", [plan, say("Design")]), choices=choices, validate_choice=False)
            for row in rows:
                kind = TextAreaField if row.kind == "values" else StringField
                members[row.name(side)] = kind(joined(", ", [plan, row.section, row.label]), filters=[trimmed])
        form: PlansForm = type(cls.__name__, (cls,), members)()
        return form

    def sections(self) -> list[list[Row]]:
        """A state that only the second design has is still listed whole, and before the last sections."""
        found: dict[tuple[str, ...], list[Row]] = {}
        for row in self.rows:
            found.setdefault(row.path[:2] if row.path[0] == "states" else (row.section,), []).append(row)
        last = {"fields": 1, "runs": 2}
        return sorted(found.values(), key=lambda rows: last.get(rows[0].path[0], 0))

    def show(self, plan: Plan) -> None:
        whole = plan.plain() | {"days": plan.days}
        for row in self.rows:
            value: Any = whole
            for step in row.path:
                value = value.get(step, {})
            lines = (f"{each}: {share}" for each, share in value.items()) if isinstance(value, dict) else [str(value)]
            self[row.name("a")].data = "\n".join(lines)

    @property
    def has_second_plan(self) -> bool:
        return any(self[row.name("b")].data for row in self.rows)

    def plan(self, side: str, processes: Sequence[Process]) -> Plan | None:
        """None if it is wrong, which the form then says."""
        data: dict[str, Any] = {}
        given: dict[tuple[str | int, ...], Field] = {}
        for row in self.rows:
            given[row.path] = field = self[row.name(side)] if self[row.name(side)].data else self[row.name("a")]
            if field.data:
                holder = data
                for step in row.path[:-1]:
                    holder = holder.setdefault(step, {})
                holder[row.path[-1]] = _shares(field.data) if row.kind == "values" else fold(field.data)
        if "arrivals_per_day" not in data:
            self._complain(self["a.arrivals_per_day"], say("Say how many requests arrive."))
            return None
        try:
            return plan_for(data, *processes)
        except BadPlan as error:
            for path, message in error.faults:
                about = (field for at, field in given.items() if at[: len(path)] == path[: len(at)] and field.data)
                self._complain(next(about, given["days",]), message)
        return None

    def _complain(self, field: Field, message: str) -> None:
        if message not in field.errors:
            self.add_error(message, field.name)


def _shares(text: str) -> dict[str, str]:
    """A line with no share has 1."""
    typed = (line if ":" in line else line.replace("\uff1a", ":") for line in text.splitlines())
    lines = (line.rpartition(":") for line in typed if line.strip())
    return dict((value.strip(), fold(share)) if colon else (share.strip(), "1") for value, colon, share in lines)
