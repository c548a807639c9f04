"""Everything under /api."""

from importlib import import_module

from flask import Blueprint

from studio.api import failures, reference

# Each is a module with a `resource`. This is their order in the reference.
RESOURCES = [
    "requests",
    "search",
    "interventions",
    "files",
    "processes",
    "findings",
    "transfer",
    "dry_runs",
    "insights",
]

blueprint = Blueprint("api", __name__, url_prefix="/api")
blueprint.register_blueprint(reference.blueprint)
for name in RESOURCES:
    blueprint.register_blueprint(import_module(f"studio.api.{name}").resource, url_prefix="/v1")
failures.install(blueprint)
