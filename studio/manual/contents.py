"""The order of the manual's pages, and the part that explains each page of the studio."""

from flask import request

from engine.messages import say

# As in the README.
CHAPTERS = {
    say("Begin"): ("tutorial", "model", "glossary"),
    say("Guides"): (
        "designing",
        "forms",
        "testing",
        "checks",
        "diagram",
        "exchange",
        "bpmn",
        "insights",
        "logs",
        "requests",
    ),
    say("Developers"): ("file-format", "command-line", "api", "python", "embedding"),
    say("Running a site"): ("administration", "operations", "security", "limits"),
    say("Inside"): ("performance", "architecture"),
}

# By the tab of a process, by endpoint or by blueprint.
EXPLAINED_IN = {
    "design": "designing#the-design-tab",
    "form": "designing#form",
    "people": "designing#people",
    "tests": "testing#saved-tests",
    "editor": "designing",
    "home.new": "designing#begin",
    "library": "designing#the-library",
    "versions": "designing#publishing-and-versions",
    "trying": "testing#try-it",
    "importing": "exchange",
    "insights": "insights",
    "what_if": "insights#what-if",
    "logs": "logs",
    "requests": "requests",
    "requests.inbox": "requests#the-inbox",
    "requests.show": "requests#the-request-page",
    "profile": "requests#stand-ins",
    "admin": "administration",
    "admin.users": "administration#users",
    "admin.mail": "administration#mail",
    "admin.webhooks": "administration#webhooks",
    "admin.deliveries": "administration#deliveries",
    "admin.storage": "administration#storage",
    "admin.sign_on": "administration#sign-on",
}


def explaining_part() -> tuple[str, str | None]:
    """The page and anchor for the page that is being served."""
    names = ((request.view_args or {}).get("tab"), request.endpoint, *request.blueprints)
    page, _, anchor = next((EXPLAINED_IN[name] for name in names if name in EXPLAINED_IN), "tutorial").partition("#")
    return page, anchor or None
