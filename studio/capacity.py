"""Which share of `waypost serve` answers a request, so that nothing slow takes what decisions and /health need."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from flask import Flask
from werkzeug.exceptions import HTTPException

View = TypeVar("View", bound=Callable[..., Any])
Lane = Literal["prompt", "health", "slow", "design", "long"]

_DESIGN_PATHS = ("/processes/", "/library", "/import", "/api/v1/processes/", "/api/v1/imports", "/api/v1/conversions")
_LANES: dict[str, Lane] = {
    "health.web": "health",
    "health.worker": "health",
    "requests.diagram": "design",
    # These wait for a query, a password's hash, another server or a slow reader.
    "requests.stuck": "slow",
    "requests.file": "slow",
    "api.files.download": "slow",
    "api.search.search_requests": "slow",
    "auth.sign_in": "slow",
    "sign_on.come_back": "slow",
    "requests.data": "long",
    "insights.data": "long",
    "api.insights.export_requests": "long",
}


def long_work(view: View) -> View:
    """For a view that computes for seconds. Put it right below the route."""
    vars(view)["is_long_work"] = True
    return view


def lanes_of(app: Flask) -> Callable[[str, str, str], Lane]:
    """From a request's method, path and query."""
    routes = app.url_map.bind("")
    long: dict[str, Lane] = {name: "long" for name, view in app.view_functions.items() if "is_long_work" in vars(view)}
    lanes = _LANES | long

    def lane_of(method: str, path: str, query: str) -> Lane:
        try:
            endpoint = routes.match(path, method)[0]
        except HTTPException:
            return "prompt"
        if endpoint == "requests.inbox" and query:
            return "slow"
        return lanes.get(endpoint) or ("design" if path.startswith(_DESIGN_PATHS) else "prompt")

    return lane_of
