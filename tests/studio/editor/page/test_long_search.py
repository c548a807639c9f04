"""A search that takes a while, as the editor, the publish review, the API and a terminal show it."""

import os
import pty
import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.processes import document_of
from engine.formats.process_file import write_document
from engine.operations.designs import checking
from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import import_document
from engine.operations.designs.versions import list_versions
from tests.searches import design_of, quick, slow, tiny, until
from tests.studio.editor.page.test_findings import api
from tests.studio.forms import complaints


@pytest.fixture
def draft(site, owner):
    def replace(settings):
        import_document(site, owner.actor, document_of("P", **settings))
        return open_process(site, owner.actor, "P").design

    yield replace
    checking.checker.ask(design_of(tiny()))


def test_errors_show_as_they_are_found_and_a_change_calls_the_search_off(draft, browse, owner):
    design, visitor = draft(slow()), browse(owner.actor.name)
    page, so_far = visitor.page, re.compile(r"has reached (every state|\d+ of 203 states)")
    page.goto("/processes/P/people")
    page.locator("#findings-menu summary").click()
    expect(page.locator("#findings-menu .finding-error").first).to_be_visible(timeout=90_000)
    expect(page.locator("#status")).to_contain_text(re.compile(r"Checking… \d+ s"))
    expect(page.locator("#findings-menu")).to_contain_text(so_far)

    page.goto("/processes/P/publish")
    notice = page.locator("#exploring .notice")
    expect(notice).to_contain_text(so_far)
    expect(notice).not_to_have_text(notice.inner_text())
    expect(page.locator("#exploring .finding-error").first).to_be_visible()
    expect(page.get_by_role("button", name="Publish version 1")).to_have_count(0)

    draft(tiny())
    expect(page.get_by_role("button", name="Publish version 1")).to_be_visible()
    until(lambda: not checking.checker.underway(design))
    assert checking.checker.known(design) is None


def test_publishing_waits_for_the_search(site, draft, owner):
    digest = {"digest": draft(quick(47)).digest}
    assert "cannot be published" in complaints(owner.post("/processes/P/publish", data=digest))


def test_a_call_is_refused_rather_than_take_the_last_threads(site, draft, owner, monkeypatch):
    monkeypatch.setattr(checking, "MAX_WAITERS", 0)
    digest = {"digest": draft(slow()).digest}
    assert api(owner, site, "GET", "/findings?version=draft").json["code"] == "too_many"
    assert api(owner, site, "POST", "/versions", json=digest).status_code == 429
    assert "busy with long searches" in complaints(owner.post("/processes/P/publish", data=digest))
    assert list_versions(site, owner.actor, "P") == []


def test_the_command_shows_progress_only_on_a_terminal(tmp_path):
    (tmp_path / "p.yaml").write_bytes(write_document(document_of("P", **slow(5)), "yaml"))
    command = [Path(sys.executable).with_name("waypost"), "check", tmp_path / "p.yaml"]
    screen, terminal = pty.openpty()
    watched, shown = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal, check=False), b""
    os.close(terminal)
    with suppress(OSError):  # That is how a terminal ends on Linux.
        while more := os.read(screen, 10_000):
            shown += more
    os.close(screen)
    assert re.search(rb"\rChecking P: \d+ s, 8 of 8 states, 1 error so far +\r.* \r$", shown)
    piped = subprocess.run(command, capture_output=True, check=False)
    assert (piped.stdout, piped.stderr) == (watched.stdout, b"")


def test_a_save_brings_what_a_child_finds_to_the_header_and_the_outline(draft, browse, owner):
    draft(quick())
    visitor = browse(owner.actor.name)
    visitor.go("/processes/P/design?at=TRAP")
    page = visitor.page
    expect(page.locator("#board .flag-error").first).to_be_attached()
    page.locator("#panel [name=label]").fill("Limbo")
    visitor.press("Save", page.locator("#panel"))
    expect(page.locator("#findings-menu .finding-error").first).to_contain_text("Limbo")
    expect(page.locator("#board .flag-error").first).to_be_attached()
