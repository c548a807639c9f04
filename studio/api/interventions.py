"""What a process's admins can do to its requests."""

from typing import Annotated

from engine.operations.access import Actor
from engine.operations.requests import acting
from studio.api.calls import Resource
from studio.api.requests import Revision
from studio.api.standing import Request, request_answer
from studio.api.wire import Input, told
from studio.context import site

resource = Resource("interventions", "Interventions", "For the admins of a request's process.")

Reason = Annotated[str, told("Why. It cannot be empty.")]


class Handover(Input):
    """One person's seat, for another."""

    revision: Revision
    seat: Annotated[str, told("The user whose seat it is.")]
    to: Annotated[str, told("The user who takes it.")]
    note: Reason


class Move(Input):
    """Where a request is to go."""

    revision: Revision
    state: str
    note: Reason


class Stakeholders(Input):
    """People who are to see a request."""

    people: Annotated[list[str], told("User names.", max_length=1_000)]


@resource.call("POST /requests/<int:id>/handovers", failures=[403, 409])
def hand_over(caller: Actor, id: int, body: Handover, idempotency_key: str | None) -> Request:
    """Hand a seat to someone else

    It lasts for this visit. Nobody can do it in their own request.
    """
    view = acting.hand_over(
        site(), caller, id, body.seat, body.to, body.note, revision=body.revision, idempotency_key=idempotency_key
    )
    return request_answer(view)


@resource.call("POST /requests/<int:id>/moves", failures=[403, 409])
def move(caller: Actor, id: int, body: Move, idempotency_key: str | None) -> Request:
    """Move a request to a state

    The history shows an intervention, and no approval. Nobody can do it in their own request.
    """
    return request_answer(
        acting.move(site(), caller, id, body.state, body.note, revision=body.revision, idempotency_key=idempotency_key)
    )


@resource.call("POST /requests/<int:id>/stakeholders", failures=[403])
def add_stakeholders(caller: Actor, id: int, body: Stakeholders, idempotency_key: str | None) -> Request:
    """Add stakeholders"""
    return request_answer(acting.add_stakeholders(site(), caller, id, body.people, idempotency_key=idempotency_key))


@resource.call("DELETE /requests/<int:id>/stakeholders/<name>", failures=[403, 422])
def remove_stakeholder(caller: Actor, id: int, name: str, idempotency_key: str | None) -> Request:
    """Remove a stakeholder

    They still see the request if they have another reason to, such as a vote.
    """
    return request_answer(acting.remove_stakeholders(site(), caller, id, [name], idempotency_key=idempotency_key))
