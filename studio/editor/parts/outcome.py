"""The form of an outcome, with its options and qualifiers."""

from typing import Any, get_args

from wtforms import BooleanField, HiddenField, RadioField, SelectField

from engine.definition.changes.beside import outcome_in_force
from engine.definition.compiled import Outcome, Process
from engine.definition.design import Design
from engine.definition.editing.amending import deciders_of, followers_of
from engine.definition.editing.contexts import part_shown
from engine.definition.editing.exchanging import exchange_outcome
from engine.definition.editing.workbench import EditError, Workbench
from engine.definition.paths import destination_in, key_of
from engine.definition.spec.levels import level_at, state_at
from engine.definition.spec.places import Place
from engine.definition.spec.process import CLOSING_KINDS, Ending, OptionSpec, OutcomeSpec, StateSpec
from engine.definition.words.parts import path_words, status_words
from engine.messages import say, sentences, worded
from studio.editor.forms.conditions import as_sentence
from studio.editor.forms.declared import as_declared, editing
from studio.editor.forms.offers import Offers
from studio.editor.forms.part import LibraryPartForm
from studio.editor.forms.settings import listed
from studio.editor.parts.outcome_rows import Options, Qualifiers, option_rows, qualifier_rows
from studio.inputs.text import name_field

_RESULTS = {"next": say("Moves on"), "ends": say("Ends the request"), "stays": say("Stays")}
_KIND_SUGGESTED = {"deny": "denied", "cancel": "cancelled", "restart": "start", "resolve": "complete"}
_LONGEST_SUMMARY = 70


def _suggested_ending(outcome_type: str | None) -> str | None:
    kind = _KIND_SUGGESTED.get(outcome_type or "")
    return kind if kind in CLOSING_KINDS else None


def suggested_state(process: Process, place: Place, outcome_type: str) -> str | None:
    kinds = {
        key_of(key): each.kind
        for key, each in process.states.items()
        if each.track == place.track and not each.disabled
    }
    keys, state = list(kinds), key_of(place.key)
    if outcome_type == "approve":
        later = keys[keys.index(state) + 1 :] if state in keys else []
        return next((key for key in later if kinds[key] not in ("denied", "cancelled")), None)
    return next((key for key in keys if kinds[key] == _KIND_SUGGESTED.get(outcome_type)), None)


def _way_round(process: Process, outcome: Outcome) -> str:
    """An option without a condition looks like the way for all other cases, but is open in every case."""
    always = [
        path_words(process, option.path) for option in outcome.options if not option.when and not option.otherwise
    ]
    if not always or not any(option.when for option in outcome.options):
        return ""
    return sentences(
        say(
            "%(option)s has no condition, so it stays open even when another option’s condition holds.",
            option=always[0],
        ),
        say("To keep it for all other cases, tick “Only if no other option holds” under it."),
    )


@editing(OutcomeSpec)
class OutcomeForm(LibraryPartForm):
    label = name_field(placeholder=say("Approved"))
    type = as_declared(unset=say("Plain"))
    child_disabled = as_declared(say("Not offered in this process. Its settings are kept."), label=say("Disabled here"))
    result = RadioField(say("What happens"), choices=_RESULTS)
    next = Options(say("Options"), description=say("With several, conditions choose, or else whoever decides."))
    suggested_next = HiddenField()
    ends = SelectField(
        say("Ends as"), choices={kind: status_words(kind) for kind in get_args(Ending)}, default="complete"
    )
    stays = None  # one of the results
    by = as_declared(
        say("Any one of them. The requester counts only if named as “The requester”."),
        placeholder=say("As the state says"),
    )
    needs = as_declared(say("For several signatures or a vote, use actions."), label=say("Needs all of"))
    also_by = as_declared(say("They can complete it on their own, but are not waited for."), label=say("Or alone by"))
    optional = as_declared(say("It is offered, but puts the request in no inbox."))
    when = as_declared()
    require = as_declared(say("What must be given with each vote."))
    edit = as_declared(say("Fields that can be changed with this outcome."))
    qualifiers = Qualifiers(say("Qualifiers"), description=say("Answers to “Why?”, such as “Over budget”."))
    after = as_declared(say("From arriving in the state. 0 moves on at once."), label=say("Taken automatically after"))
    only_clock = BooleanField(say("Only automatically"), description=say("People then get no button for it."))
    then = as_declared(label=say("Afterwards, run"))

    just_opened = ""  # the input that takes the focus
    STEERING = ("type",)
    SHOWN_WHEN = {"next": ("result", ("next",)), "ends": ("result", ("ends",))}

    @property
    def _state(self) -> StateSpec | None:
        return state_at(self.spec, self.place.key) if self.place.section == "state" else None

    @property
    def is_offered_everywhere(self) -> bool:
        return self.place.outcome in getattr(level_at(self.spec, self.place.track), "everywhere", ())

    @property
    def closes_as(self) -> str | None:
        return self._state.kind if self._state and self._state.kind in CLOSING_KINDS else None

    def shown(self, stored: dict[str, Any]) -> dict[str, Any]:
        options = option_rows(stored.get("next"))
        ends = stored.get("ends") or self.closes_as
        is_ending = "ends" in stored or (ends and not options)
        replaces_shared = self.part is None and self.is_offered_everywhere
        return super().shown(stored) | {
            "result": "stays" if stored.get("stays") else "ends" if is_ending else "next",
            "next": options or [{}],
            "ends": ends or _suggested_ending(stored.get("type")) or "complete",
            "qualifiers": qualifier_rows(self.design.library, self.place.own_key, stored.get("qualifiers")),
            "only_clock": "after" in stored and not stored.keys() & {"by", "needs"},
            "child_disabled": stored.get("child_disabled", replaces_shared),
        }

    def prepare(self, offers: Offers) -> None:
        super().prepare(offers)
        if self.place.track:
            self.result.choices = [*(_RESULTS | {"ends": say("Ends the track")}).items()]
        self.qualifiers.inherited = self.design.library.item("outcome", self.place.own_key).children
        self.qualifiers.own = tuple(self.part.qualifiers) if self.part else ()
        self.next.follow_conditions(self.next.open_rows)
        for row in self.next.open_rows:
            row.to.suggested_kind = _KIND_SUGGESTED.get(self.type.data)

    def obey(self, command: str, argument: str) -> None:
        if command == "open":
            self.next.open(argument)
            self.just_opened = f"{argument}-to"
        super().obey(command, argument)

    def after_choosing(self, name: str) -> None:
        if name != "type":
            return
        first = getattr(self.next.forms[0], "to", None) if self.next.forms else None
        # The arrow keys pass Approve on their way to Deny: a suggestion follows the button, and a choice stays.
        if first and (not first.data or first.one == self.suggested_next.data):
            self.suggested_next.data = suggested_state(self.compiled, self.place, self.type.data)
            first.data = listed(self.suggested_next.data)
        if not getattr(self.part, "ends", None):
            # While it is hidden, it holds no choice of the owner's.
            otherwise = self.ends.data if self.result.data == "ends" else self.closes_as or "complete"
            self.ends.data = _suggested_ending(self.type.data) or otherwise

    def read_back(self, design: Design, place: Place) -> dict[str, str]:
        process, said = design.process, super().read_back(design, place)
        given = (row for row in self.next.forms if "to" not in row or row.to.one)
        pairs = zip(given, part_shown(design, place).next, strict=False)
        said |= {row.when.name: as_sentence(process, place, option.when) for row, option in pairs if "to" in row}
        outcome = outcome_in_force(process, place)
        return said | {"next": _way_round(process, outcome) if outcome else ""}

    def option_words(self, option: OptionSpec) -> tuple[str, str]:
        """Where it leads, and when."""
        otherwise = say("Only if no other option holds.") if option.otherwise else ""
        words = worded(sentences(otherwise, as_sentence(self.compiled, self.place, option.when)))
        leads_to = path_words(self.compiled, destination_in(self.place.track, option.to))
        return leads_to, words[:_LONGEST_SUMMARY] + "…" * (len(words) > _LONGEST_SUMMARY)

    def place_on(self, bench: Workbench) -> Place:
        if self.part is not None and self.key.data == self.place.own_key and not self.is_kept("label"):
            return exchange_outcome(bench, self.place, self.typed_name)
        return super().place_on(bench)

    def part_settings(self, bench: Workbench, place: Place) -> dict[str, Any]:
        settings = super().part_settings(bench, place)
        if settings.get("ends") == self.closes_as and not getattr(self.part, "ends", None):
            settings.pop("ends", None)
        if self.result.data == "next" and self.closes_as and not settings.get("next") and not self.child_disabled.data:
            raise EditError(say("Choose a next state, or let this outcome end the request."), "result")
        if "after" in settings:
            settings |= self._people_beside_the_clock(settings)
        elif self.place.outcome in followers_of(self._state) and self.is_kept("by") and "needs" not in settings:
            del settings["by"]
        return settings | {"stays": self.result.data == "stays"}

    def _people_beside_the_clock(self, settings: dict[str, Any]) -> dict[str, Any]:
        """A timed outcome that names nobody is the clock's alone, so those who are to keep it must be named."""
        if self.only_clock.data:
            return {} if self.only_clock.object_data else {"by": [], "needs": [], "also_by": []}
        if settings.keys() & {"by", "needs"}:
            return {}
        if self.place.section == "everywhere":
            raise EditError(say("Choose who may take it before the time is up, or tick “Only automatically”."), "by")
        return {"by": deciders_of(self._state)}
