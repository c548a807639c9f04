"""The bar of a job, and a form whose file finds no room, in Chromium."""

import pytest
from flask import render_template_string

from engine.operations.jobs import running
from studio.context import actor, site
from tests.engine.harness import one_state
from tests.engine.operations.jobs.works import count_for_ever
from tests.live import Live

PAGE = """{% extends "base.html" %}{% from "jobs/progress.html" import job_progress %}
{% block content %}{{ job_progress(job, "Counting", then="/profile") }}{% endblock %}"""


@pytest.fixture
def app(app):
    app.add_url_rule(
        "/count", "count", lambda: render_template_string(PAGE, job=running.start(site(), actor(), count_for_ever))
    )
    return app


def test_a_job_shows_its_progress_and_stop_leads_on(owner, browse):
    visitor = browse("owner")
    visitor.page.goto("/count")
    visitor.page.wait_for_selector("progress[value]")
    visitor.page.get_by_role("button", name="Stop").click()
    visitor.page.wait_for_url("**/profile")


def test_a_file_that_finds_no_room_is_named_and_what_was_typed_stays(app, owner, browse):
    live = Live(app.extensions["site"], one_state("GO: {next: END}", "fields: {paper: {type: file}}"))
    live.site.home.files.touch()
    visitor = browse("owner")
    visitor.go("/requests/new/P")
    page = visitor.page
    page.fill("[name=title]", "A new desk")
    page.set_input_files("[type=file]", {"name": "quote.pdf", "mimeType": "application/pdf", "buffer": bytes(700_000)})
    page.locator("#start button.btn-primary").click()
    page.get_by_text("“quote.pdf” could not be saved.").first.wait_for()
    assert page.input_value("[name=title]") == "A new desk"
