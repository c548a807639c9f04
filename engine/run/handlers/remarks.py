"""What is only added to a request's history, and changes nothing."""

from engine.messages import say
from engine.run.commands import Comment, OwnView
from engine.run.handlers.inputs import read_text
from engine.run.history.events import Commented, GainedView
from engine.run.refusal import Refusal
from engine.run.standing.waiting import is_visible
from engine.run.working_copy import WorkingCopy


def comment(work: WorkingCopy, command: Comment) -> None:
    if not is_visible(work, command.actor):
        raise Refusal("not_allowed", say("Only those who may see a request can add a note to it."))
    text = read_text(command.text, "text")
    if not text:
        raise Refusal("missing_value", say("The note is empty. Write something first."), "text")
    work.events.append(Commented(work.now, command.actor, text))


def note_own_view(work: WorkingCopy, command: OwnView) -> None:
    work.events.append(GainedView(work.now, command.actor))
