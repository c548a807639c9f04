"""What the tests of several formats share."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from engine.definition.compile import compile_document
from engine.definition.editing.merge import completed
from engine.definition.spec.document import Document
from engine.examples import examples
from engine.formats.process_file import read_file
from tests.chromium import running_chromium

TESTS = Path(__file__).parents[2]
TABLES = TESTS / "cases" / "tables"
OUTSIDE = TESTS.parents[1] / "shared" / "outside" / "bpmn"

needs_outside = pytest.mark.skipif(not OUTSIDE.is_dir(), reason="optional: other tools' BPMN files are not here")

EXAMPLES = {key: document.only([key]) for document in examples() for key in document.processes}
ONBOARDING, CONTRACTS = (read_file(TESTS / "cases" / f"{name}.yaml") for name in ("onboarding", "contracts"))
AWKWARD = [
    "=SUM(A1:A9)",
    "+1 day",
    "-",
    "@everyone",
    "'=quoted",
    'Say "yes" & <b>go</b>',
    "end",
    "direction TB",
    "1. First; #2 | (x) [y] {z}",
    "**not bold** `code` $$x$$ 50%%",
    "a --> b \\n &amp; #35;",
    "%%{init: {}}%% style x fill:#f00;",
    "승인 요청 承認",
    "Dr. Müller’s v1.2",
    "</script><img src=x>",
]


def document_of(**process):
    return completed(Document.model_validate({"format": 1, "processes": {"SAMPLE": process}}))


def awkward_document(labels=AWKWARD):
    """A chain in which each label is a state's, its outcome's and its phase's."""
    states = {
        f"S{n}": {"label": label, "phase": label, "outcomes": {f"O{n}": {"label": label, "next": f"S{n + 1}"}}}
        for n, label in enumerate(labels)
    }
    states["S0"]["kind"] = "start"
    return document_of(label='=A "b": <c d="e"> #1', states={**states, f"S{len(labels)}": {"kind": "complete"}})


def only_process(document):
    (process,) = compile_document(document).values()
    return process


def transitions(process):
    return {
        (state.key, outcome.key, option.path)
        for state in process.states.values()
        for outcome in state.outcomes.values()
        for option in outcome.options
    }


@contextmanager
def browser_with(script):
    """Gives a function that evaluates JavaScript in Chromium, with one of the packages in tests/js loaded."""
    path = TESTS / "js" / "node_modules" / script
    if not path.exists():
        pytest.skip("Run: npm install --no-package-lock --prefix tests/js")
    opened = ExitStack()

    def open_page():
        page = opened.enter_context(running_chromium()).new_page()
        page.set_content("<!doctype html><body>")
        page.add_script_tag(path=path)
        return page

    # A thread can run one Playwright, and the studio's tests keep theirs for the whole session.
    with ThreadPoolExecutor(1) as thread:
        try:
            page = thread.submit(open_page).result()
            yield lambda *arguments: thread.submit(page.evaluate, *arguments).result()
        finally:
            thread.submit(opened.close).result()
