"""The examples of docs/api.md, run by a shell against a real server, and the reference page."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from engine.examples import examples
from engine.operations.access import CONSOLE
from engine.operations.people.accounts import add_user
from tests.live import Live
from tests.studio.api.samples import TABLE
from tests.studio.browsing import PASSWORD

MANUAL = (Path(__file__).parents[3] / "docs" / "api.md").read_text("utf-8")
EXAMPLES = re.findall(r"```sh\n(.*?)```\n(?:\n```json\n(.*?)```)?", MANUAL, re.DOTALL)


def shown_part(answer, shown):
    """The manual leaves settings out, but no item of a list."""
    if isinstance(shown, dict):
        return {name: shown_part(answer[name], part) for name, part in shown.items()}
    return [shown_part(*pair) for pair in zip(answer, shown, strict=True)] if isinstance(shown, list) else answer


@pytest.mark.skipif(not shutil.which("curl"), reason="The manual's examples need curl on PATH.")
def test_the_manuals_examples_answer_as_shown(empty_api, site, server, tmp_path):
    Live(site, next(each for each in examples() if "PURCHASE_REQUEST" in each.processes), "PURCHASE_REQUEST")
    add_user(site, CONSOLE, "designer", PASSWORD, designer=True)
    (tmp_path / "leave.csv").write_bytes(TABLE[1])
    (tmp_path / "quote.pdf").write_bytes(b"%PDF")
    tokens = {name.upper(): empty_api[name].token for name in ("requester", "manager", "designer")}
    environment = {"PATH": os.environ["PATH"], "API": f"{server}/api/v1", **tokens}
    assert len(EXAMPLES) == MANUAL.count("```sh") > 5
    for command, shown in EXAMPLES:
        done = subprocess.run(["sh", "-ec", command], cwd=tmp_path, env=environment, capture_output=True, check=True)
        if shown:
            assert shown_part(json.loads(done.stdout), json.loads(shown)) == json.loads(shown), command
    assert (tmp_path / "purchase.svg").read_text("utf-8").count("<svg") == 1
    assert b"userTask" in (tmp_path / "leave.bpmn").read_bytes()


def test_the_spec_holds_every_call_and_no_page(app):
    spec = app.test_client().get("/api/v1/openapi.json").json
    calls = [f"{method.upper()} {path}" for path, methods in spec["paths"].items() for method in methods]
    assert len(calls) == sum(hasattr(view, "call") for view in app.view_functions.values())
    assert set(re.findall(r"#/components/schemas/(\w+)", json.dumps(spec))) == set(spec["components"]["schemas"])


def test_the_references_links_lead_somewhere(app):
    page = BeautifulSoup(app.test_client().get("/api/docs").text, "html.parser")
    assert {link["href"][1:] for link in page.select("a[href^='#']")} <= {each["id"] for each in page.select("[id]")}
    assert "revision required" in " ".join(page.select_one("#decide").parent.text.split())


def test_the_reference_shows_in_a_browser_with_nothing_from_elsewhere(browse, server):
    page, loaded = browse(None).page, []
    page.on("request", lambda request: loaded.append(request.url))
    page.goto("/api/docs")
    assert page.get_by_role("heading", name="Start a request").is_visible()
    assert all(url.startswith(server) for url in loaded)
