"""Starting a request."""

from engine.definition.compiled import Process, State
from engine.definition.spec.settings import MAX_LABEL_LENGTH
from engine.definition.words.parts import targets_words
from engine.messages import list_of, say, sentences
from engine.run.commands import Start
from engine.run.form.filling import Filling
from engine.run.handlers.inputs import choose_from, read_text
from engine.run.history.events import Started
from engine.run.moving.activities import fill
from engine.run.moving.moves import arrive, enter
from engine.run.refusal import Refusal
from engine.run.seats.people import People
from engine.run.working_copy import Cause, WorkingCopy


def may_start(process: Process, person: str, people: People) -> bool:
    return person in people.active and any(person in people.named(target) for target in process.started_by)


def asked_at_start(process: Process) -> frozenset[str]:
    return frozenset(key for key, field in process.fields.items() if field.at_start)


def start(work: WorkingCopy, command: Start) -> None:
    process, request = work.process, work.request
    if work.recorder:
        work.recorder.read_people(process.started_by, request.data, command.actor)
    is_a_piece = any(target.is_only_for_starting for target in process.started_by)
    if not (may_start(process, command.actor, work.people) or (is_a_piece and command.on_trial)):
        if is_a_piece:
            raise Refusal("not_allowed", say("%(name)s runs only as part of other processes.", name=process.label))
        who = targets_words(process, process.started_by)
        message = say("%(name)s can be started by %(who)s, which does not include you.", name=process.label, who=who)
        raise Refusal("not_allowed", message)
    if process.form.reads_start:
        request.started_on = process.calendar.day_of(work.now)
    filling = Filling(work, command.data or {}, asked_at_start(process))
    data = filling.data
    if refusal := filling.refusal:
        raise refusal
    fills_title = bool(process.spec.title.strip()) and not command.keeps_title
    request.title = "" if fills_title else read_text(command.title, "title", MAX_LABEL_LENGTH) or process.label
    request.entity = read_text(command.entity or "", "entity", MAX_LABEL_LENGTH) or None
    filling.require_filled()
    state = _start_state(process, command.state)
    request.data = data
    if process.numbering:
        request.reference = command.reference or process.numbering.reference(process.calendar.day_of(work.now))
    if fills_title:
        request.state = state.key
        request.title = _filled_title(work) or process.label
    work.events.append(Started(work.now, command.actor, request.title, data, request.reference))
    enter(work, state, None)
    arrive(work, Cause(command.actor))


def _filled_title(work: WorkingCopy) -> str:
    title = " ".join(fill(work, work.process.spec.title, Cause(work.request.requester)).split())
    return title if len(title) <= MAX_LABEL_LENGTH else f"{title[: MAX_LABEL_LENGTH - 1]}…"


def _start_state(process: Process, named: str | None) -> State:
    state = process.starts.find(named) if named else next(iter(process.starts.values()), None)
    if state and (named or len(process.starts) == 1):
        return state
    labels = [start.label for start in process.starts.values()]
    if named:
        hint = choose_from(labels) or say("Choose one.")
        raise Refusal("bad_choice", sentences(say("“%(name)s” is not a start state.", name=named[:40]), hint), "state")
    if state:
        raise Refusal(
            "choice_needed", say("Choose where to start: %(choices)s.", choices=list_of(labels, "or")), "state"
        )
    raise Refusal("no_route", say("This process has no start state. Make one of its states the start."))
