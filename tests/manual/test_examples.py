"""The engine's pages of the manual say what the engine does."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import engine
from engine.checks.thorough import check
from engine.definition.spec.document import Document
from engine.definition.spec.scenario import REFUSAL_CODES
from tests.engine.checks.designs import design

ROOT = Path(__file__).parents[2]


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def setting_names(schema):
    return {name for model in (schema, *schema["$defs"].values()) for name in model.get("properties", ())}


@pytest.mark.parametrize("name", ["model.md", "file-format.md"])
def test_the_example_files_pass_their_scenarios_and_checks(name):
    documents = [engine.read_document(block.encode()) for block in blocks(name, "yaml")]
    processes = [process for document in documents for process in engine.compile_document(document).values()]
    assert {result.message for process in processes for result in engine.run_scenarios(process)} == {""}
    assert [finding.message for process in processes for finding in check(process).findings] == []


def test_the_python_examples_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    names = {}
    exec("\n".join(blocks("python.md", "python")), names)
    assert names["run"].request.state == "BOARD_VOTE"


def test_the_example_form_has_no_finding():
    states = "states: {REVIEW: {kind: start, outcomes: {APPROVED: {ends: complete}}}}"
    assert check(design(blocks("forms.md", "yaml")[0] + states)).findings == []


def test_every_setting_is_in_the_file_format():
    names = setting_names(Document.model_json_schema())
    assert "child_disabled" in names
    assert {name for name in names if f"`{name}`" not in page("file-format.md")} == set()


def test_the_refusals_are_listed_in_their_order():
    assert (
        tuple(re.findall(r"^\| `(\w+)`", page("model.md").partition("## Refusals")[2], re.MULTILINE)) == REFUSAL_CODES
    )


def test_every_public_name_exists_and_is_documented():
    assert [name for name in engine.__all__ if f"`{getattr(engine, name).__name__}" not in page("python.md")] == []
    assert not hasattr(engine, "nonesuch")


def test_importing_one_submodule_loads_no_others():
    code = "import sys, engine.definition.keys; print(*sorted(m for m in sys.modules if m.startswith('engine.')))"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert loaded == ["engine.definition", "engine.definition.keys"]
