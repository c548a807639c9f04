"""The status and code of each thing that can go wrong in a call."""

from flask import Blueprint, Response

from engine.formats.errors import FileError
from engine.formats.importing.choices import Question, Unclear
from engine.operations.designs.versions import NotPublishable
from engine.operations.once import KeyInUse, UsedForAnother
from engine.operations.requests.repeats import KeyReused
from engine.run.refusal import Refusal
from studio.api.wire import Failure, problem

_REFUSAL_STATUSES = {"stale": 409, "not_allowed": 403}
_KINDS: dict[type[Exception], tuple[int, str]] = {
    FileError: (422, "invalid_file"),
    KeyInUse: (409, "in_progress"),
    KeyReused: (422, "key_reused"),
    UsedForAnother: (422, "key_reused"),
    NotPublishable: (422, "not_publishable"),
}
_MOST_QUESTIONS = 30


def parameter_of(question: Question) -> str:
    return f"{question.topic}[{question.subject}]" if question.subject else question.topic


def _refused(refusal: Refusal) -> Response:
    return problem(_REFUSAL_STATUSES.get(refusal.code, 422), refusal.message, refusal.code)


def _of_a_kind(error: Exception) -> Response:
    status, code = next(answer for kind, answer in _KINDS.items() if isinstance(error, kind))
    message = str(error)
    if isinstance(error, Unclear) and error.questions:
        used = (f"{parameter_of(question)}={question.answer}" for question in error.questions[:_MOST_QUESTIONS])
        message += f"\nIt was read with these parameters, which you can change: {', '.join(used)}."
    return problem(status, message, code)


def install(blueprint: Blueprint) -> None:
    """The studio's own handlers take the rest."""
    blueprint.register_error_handler(Failure, lambda error: problem(error.status, str(error), error.code))
    blueprint.register_error_handler(Refusal, _refused)
    for kind in _KINDS:
        blueprint.register_error_handler(kind, _of_a_kind)
