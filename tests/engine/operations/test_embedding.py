import os
import re
import subprocess
import sys
from pathlib import Path
from textwrap import indent

import pytest

from engine.formats.process_file import read_file
from engine.operations.access import CONSOLE
from engine.operations.designs.file_publishing import import_and_publish
from engine.operations.designs.processes import open_process
from engine.operations.embedding import LiveRequest, Waypost
from engine.operations.errors import NotFound
from engine.run.history.events import Commented
from engine.run.refusal import Refusal
from tests.engine.harness import one_state
from tests.live import Live

ROOT = Path(__file__).parents[3]


def test_the_manuals_example_runs_without_flask(tmp_path):
    manual = (ROOT / "docs" / "embedding.md").read_text()
    (tmp_path / "oid.yaml").write_text(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1])
    program = "".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL))
    program += "import sys; assert 'flask' not in sys.modules"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("WAYPOST_")}
    ran = subprocess.run(
        [sys.executable, "-c", program],
        cwd=tmp_path,
        env={**environment, "PYTHONPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    assert ran.returncode == 0, ran.stderr
    assert f"# {ran.stdout}" in manual


@pytest.fixture
def waypost(site):
    Live(site, one_state("OK: {next: B}", state="by: group:RED, edit: memo"))
    waypost = Waypost(site.home.folder)
    yield waypost
    waypost.close()


def test_a_request_that_changed_since_it_was_read_is_stale(waypost):
    started = waypost.as_user("requester").start("P")
    mine, theirs = (waypost.as_user(name).get(started.id) for name in ("r1", "R2"))
    theirs.edit({"memo": "Changed"}).comment("See the memo")
    with pytest.raises(Refusal, match="has changed"):
        mine.decide("OK")
    assert mine.refresh().data == {"memo": "Changed"}
    assert isinstance(mine.history()[-1], Commented)
    assert mine.decide("OK").offered == ["GO", "BACK"]


def test_a_class_serves_only_its_own_process(waypost):
    with pytest.raises(ValueError, match="must set `process`"):
        waypost.register(type("Nameless", (LiveRequest,), {}))
    waypost.register(type("Other", (LiveRequest,), {"process": "OTHER"}))
    assert type(waypost.as_user("requester").start("P")) is LiveRequest


def test_an_unknown_user_is_named(waypost):
    with pytest.raises(NotFound, match="nobody"):
        waypost.as_user("nobody")


@pytest.mark.parametrize("is_recorded", [True, False])
def test_a_file_is_published_only_if_it_changed_since_it_last_was(any_site, tmp_path, is_recorded):
    def write(label, comment=""):
        settings = indent(f"label: {label}\n{one_state('OK: {next: B}')}", "    ")
        path.write_text(f"{comment}\nformat: 1\nprocesses:\n  P:\n{settings}")

    def labels():
        return [open_process(any_site, CONSOLE, "P", published=it).design.spec.label for it in (True, False)]

    path, waypost = tmp_path / "p.yaml", Waypost(any_site.home.folder, any_site.home.other_database)
    write("First")
    if is_recorded:
        assert waypost.publish_file(path) == {"P": 1}
    else:
        import_and_publish(any_site, CONSOLE, read_file(path))
    live = Live(any_site, f"label: Studio\n{one_state('OK: {next: B}')}")
    live.draft(f"label: Drafted\n{one_state('OK: {next: B}')}")
    for comment in ("", "# Only a comment"):
        write("First", comment)
        assert (waypost.publish_file(path), labels()) == ({"P": 2}, ["Studio", "Drafted"])
    for number, label in ((3, "Second"), (4, "First"), (4, "First")):
        write(label)
        assert (waypost.publish_file(path), labels()) == ({"P": number}, [label, label])
    waypost.close()
