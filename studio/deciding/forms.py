"""Starting and deciding. Each form is built for one process, request and person."""

from collections.abc import Mapping
from typing import Any, Self

from flask import request
from wtforms import StringField, TextAreaField

from engine.definition.paths import track_of
from engine.definition.time.durations import read_duration
from engine.definition.words.parts import path_words
from engine.messages import list_of, say
from engine.run.commands import Changes, Decide, Edit, Start
from engine.run.form.giving import without_computed
from engine.run.form.live import LiveField
from engine.run.form.start_view import StartView
from engine.run.standing.choices import Choice
from engine.run.view.request_view import RequestView
from engine.run.view.running import waiting_for_reader
from studio.deciding.request_form import RequestForm, Surroundings, menu, value_inputs
from studio.inputs.base import trimmed
from studio.inputs.duration import DurationField
from studio.inputs.value import ValueInput


class StartForm(RequestForm):
    title = StringField(say("Title"), filters=[trimmed], description=say("What people will see in their inbox."))
    state = menu(say("Start in"))
    asks_for_title = True
    _view: StartView

    @classmethod
    def of(cls, view: StartView, surroundings: Surroundings, data: Changes | None = None, **more: Any) -> Self:
        process = view.process
        asked = [field for field in process.fields.values() if field.at_start]
        shown = {f"data-{key}": value for key, value in view.defaults(asked).items()} | dict(data or {})
        kind = type(cls.__name__, (cls,), value_inputs(asked))
        form: Self = kind(process, view.people, surroundings, data=shown, **more)
        form._view = view
        form._offer_defaults(view)
        form.title.render_kw = {"placeholder": process.label}
        form.asks_for_title = not process.spec.title.strip()
        form.state.choices = {"": ""} | {key: state.label for key, state in process.starts.items()}
        return form

    def _work_out(self, typed: Changes) -> Mapping[str, LiveField]:
        return self._view.live(typed)

    def command(self, person: str) -> Start:
        """A default that was cleared is given as a blank."""
        given = ((each.field, each.value()) for each in self._asked())
        data = {field.key: value for field, value in given if value is not None or field.default}
        return Start(person, self.title.data or "", data, self.state.data or None)


class DecisionForm(RequestForm):
    """The button that was pressed is `outcome`. With none, the data is saved alone."""

    note = TextAreaField(say("Note"), filters=[trimmed], render_kw={"rows": 2})
    due = DurationField(say("Next step is due in"))

    @classmethod
    def of(cls, view: RequestView, surroundings: Surroundings, **more: Any) -> Self:
        offered = view.choices()
        editable = view.editable_alone().union(*(choice.editable for choice in offered if choice.available))
        fields = value_inputs(field for field in view.process.fields.values() if field.key in editable)
        for outcome in (choice.outcome for choice in offered if choice.available):
            if outcome.options:
                fields[f"next-{outcome.name}"] = menu(say("Where %(outcome)s leads", outcome=outcome.label))
            if outcome.qualifiers:
                blank = say("Choose why…") if outcome.needs_qualifier else say("Choose why (optional)")
                qualifiers = {"": blank} | {key: each.label for key, each in outcome.qualifiers.items()}
                label = say("Why %(outcome)s", outcome=outcome.label)
                fields[f"qualifier-{outcome.name}"] = menu(label, choices=qualifiers)
        current = {f"data-{key}": value for key, value in view.request.data.items()}
        form: Self = type(cls.__name__, (cls,), fields)(view, offered, surroundings, data=current, **more)
        return form

    def __init__(self, view: RequestView, choices: list[Choice], surroundings: Surroundings, **more: Any) -> None:
        super().__init__(view.process, view.people, surroundings, **more)
        self._offer_defaults(StartView(view.process, view.request.requester, view.people, view.now))
        self.view, self.choices, self.can_save_alone = view, choices, bool(view.editable_alone())
        self.with_due_date = [each.outcome.label for each in choices if view.takes_a_due_date(each)]
        self.due.description = say(
            "It applies if you choose %(outcomes)s, and the next step has no deadline of its own.",
            outcomes=list_of(self.with_due_date, "or"),
        )
        self._offer_routes()
        for each in self.inputs:
            needing = (c.outcome.label for c in choices if c.available and each.field.key in c.outcome.needs_fields)
            each.needed_for = list(dict.fromkeys(needing))

    def by_level(self) -> dict[str, list[Choice]]:
        """Those that wait for this person first. One in which they can do nothing is left out, unless all are so."""
        levels: dict[str, list[Choice]] = {visit.request.track: [] for visit in waiting_for_reader(self.view)}
        levels |= {each.outcome.track: [] for each in self.choices if each.available}
        if not levels:
            levels |= {each.outcome.track: [] for each in self.choices}
        return {level: [each for each in self.choices if each.outcome.track == level] for level in levels}

    def of_other_levels(self, outcome: str) -> set[str]:
        """The inputs that only decisions in other levels take. They are no part of this one."""
        if not (outcome and self.view.request.levels):
            return set()
        others = [each for each in self.choices if each.outcome.track != track_of(outcome)]
        own = self.view.editable_alone().union(*(each.editable for each in self.choices if each not in others))
        names = {f"data-{key}" for each in others for key in each.editable - own}
        return names | {extra.name for each in others for extra in self.extras(each)}

    def _offer_routes(self) -> None:
        """By the data as typed, since a change can open or close a way."""
        typed = self.given()
        for choice in self.choices:
            if field := self._fields.get(f"next-{choice.outcome.name}"):
                usable = self.view.routes(choice.outcome, typed)
                ways = {route.option.path: path_words(self.view.process, route.destination) for route in usable}
                field.choices = {"": say("Choose where next…"), **ways} if len(ways) > 1 else {}
                field.data = field.data if field.choices else ""

    def _work_out(self, typed: Changes) -> Mapping[str, LiveField]:
        return self.view.live(typed, frozenset(typed))

    def extras(self, choice: Choice) -> list[Any]:
        """The inputs that belong to one outcome."""
        fields = (self._fields.get(f"{name}-{choice.outcome.name}") for name in ("next", "qualifier"))
        return [field for field in fields if field and field.choices]

    @property
    def seats(self) -> set[str]:
        """Those in which this person's choices would count."""
        return {choice.seat for choice in self.choices if choice.seat}

    @property
    def can_act(self) -> bool:
        return self.can_save_alone or any(choice.available for choice in self.choices)

    def _asked(self) -> list[ValueInput]:
        apart = self.of_other_levels(request.form.get("outcome", ""))
        return [each for each in super()._asked() if each.name not in apart]

    def _changes(self) -> dict[str, Any]:
        """Only what differs, since some of these fields are open with one outcome and not with another."""
        typed = {each.field.key: each.value() for each in self._asked()}
        fields, before = self.view.process.fields, self.view.request.data

        def differs(key: str, given: Any) -> bool:
            try:
                field, was = fields[key], before.get(key)
                return field.convert(given) != (
                    field.convert(without_computed(field, was)) if field.holds_rows else was
                )
            except ValueError:
                return True

        return {key: given for key, given in typed.items() if differs(key, given)}

    def command(self, revision: int | None = None) -> Decide | Edit:
        outcome = request.form.get("outcome")
        if not outcome:
            return Edit(self.view.reader, self._changes(), revision)
        way, qualifier = (self._fields.get(f"{name}-{outcome}") for name in ("next", "qualifier"))
        return Decide(
            self.view.reader,
            outcome,
            next=(way and way.data) or None,
            qualifier=(qualifier and qualifier.data) or None,
            note=self.note.data or "",
            data=self._changes(),
            due=read_duration(self.due.data) if self.due.data else None,
            revision=revision,
        )
