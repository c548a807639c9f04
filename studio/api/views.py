"""Everything under /api, and the status and code of each failure that the studio's own handlers do not know."""

from flask import Blueprint, Response

from engine.formats.errors import FileError
from engine.operations.designs.reviewing.approvals import ApprovalNeeded
from engine.operations.designs.versions import NotPublishable
from engine.operations.idempotency import KeyInUse, KeyReused
from engine.run.refusal import Refusal
from studio.api import (
    dry_runs,
    files,
    insights,
    logs,
    migrations,
    people,
    pieces,
    processes,
    reference,
    requests,
    reviewing,
    search,
    testing,
    transfer,
    unfinished,
    what_if,
)
from studio.api.wire import Failure, problem

# In their order in the reference.
_RESOURCES = (
    *(requests.resource, search.resource, unfinished.resource, requests.interventions, files.resource),
    *(processes.resource, processes.findings, reviewing.resource, pieces.resource, migrations.resource),
    *(transfer.resource, dry_runs.resource, testing.resource, insights.resource, logs.resource),
    *(what_if.resource, people.groups, people.teams),
)
_FAILURES: dict[type[Exception], tuple[int, str]] = {
    ApprovalNeeded: (422, "approval_needed"),
    FileError: (422, "invalid_file"),
    KeyInUse: (409, "in_progress"),
    KeyReused: (422, "key_reused"),
    NotPublishable: (422, "not_publishable"),
}

blueprint = Blueprint("api", __name__, url_prefix="/api")
blueprint.register_blueprint(reference.blueprint)
for resource in _RESOURCES:
    blueprint.register_blueprint(resource, url_prefix="/v1")


@blueprint.errorhandler(Refusal)
def _refused(refusal: Refusal) -> Response:
    return problem({"stale": 409, "not_allowed": 403}.get(refusal.code, 422), refusal.message, refusal.code)


blueprint.register_error_handler(Failure, lambda error: problem(error.status, str(error), error.code))
for kind, (status, code) in _FAILURES.items():
    blueprint.register_error_handler(kind, lambda error, status=status, code=code: problem(status, str(error), code))
