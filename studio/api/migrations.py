"""Moving a version's open requests to another version."""

from typing import Annotated

from msgspec import Struct

from engine.definition.spec.scenario import TrackStatus
from engine.operations.access import Actor
from engine.operations.requests.redesigning.migration import migrate_requests
from engine.run.migration.fate import Moves
from engine.store.database.parameters import MAX_ID
from studio.api.calls import Resource
from studio.api.wire import Input, told
from studio.context import site

resource = Resource("migrations", "Migrations", "For the admins of a process.")

Version = Annotated[int, told("A version's number.", ge=1, le=MAX_ID)]


class MigrationChoices(Input):
    """States inside tracks go by their paths."""

    from_version: Version
    to_version: Version
    keep_votes: Annotated[bool, told("Those cast in the running visits.")]
    states: Annotated[dict[str, str] | None, told("For each removed state, where its requests go.")] = None
    previous: Annotated[dict[str, str] | None, told("Where those sent from it return to, if not there too.")] = None
    note: str | None = None
    seen: Annotated[str | None, told("The `fingerprint` of a preview. Without one, nothing moves.")] = None


class Resting(Struct):
    """Where the top level, or a track, comes to rest."""

    was_in: str
    state: str
    status: TrackStatus


class MovingRequest(Struct):
    """One that is carried over."""

    id: int
    levels: Annotated[list[Resting], told("The top level first.")]
    started_tracks: list[str]
    stopped_tracks: list[str]
    voided_votes: int
    idle_votes: Annotated[int, told("Kept, but the new version asks other people.")]
    needs_confirming: Annotated[bool, told("The kept votes are enough, and one of the voters must vote again.")]
    timer_fires: bool
    stuck: bool


class StayingRequest(Struct):
    """One that stays on its version."""

    id: int
    reason: str


class MigrationResult(Struct):
    """What would happen, or did."""

    moving: list[MovingRequest]
    staying: list[StayingRequest]
    fingerprint: str


def _moving(id_: int, fate: Moves) -> MovingRequest:
    levels, votes = [Resting(*level) for level in fate.levels], (fate.voided_votes, fate.idle_votes)
    warnings = fate.needs_confirming, fate.timer_fires, fate.is_stuck
    return MovingRequest(id_, levels, [*fate.started], [*fate.stopped], *votes, *warnings)


@resource.call("POST /processes/<key>/migrations", failures=[403, 409], once=True)
def migrate(caller: Actor, key: str, body: MigrationChoices) -> MigrationResult:
    """Move open requests to another version

    Call it once for a preview, and again with `seen` to do just that. If the preview no longer holds, it is `stale`.
    """
    report = migrate_requests(
        site(),
        caller,
        key,
        body.from_version,
        body.to_version,
        keep_votes=body.keep_votes,
        states=body.states,
        previous=body.previous,
        note=body.note or "",
        preview=body.seen is None,
        seen=body.seen,
    )
    staying = [StayingRequest(*each) for each in report.why_staying.items()]
    return MigrationResult([_moving(*each) for each in report.moved.items()], staying, report.seen)
