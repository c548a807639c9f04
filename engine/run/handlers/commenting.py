"""A remark on a request, by anyone who may see it. It changes nothing."""

from engine.messages import say
from engine.run.commands import Comment
from engine.run.handlers.inputs import read_text
from engine.run.history.events import Commented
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
