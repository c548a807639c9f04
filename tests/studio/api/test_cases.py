"""The scenarios of tests/cases, through HTTP."""

from decimal import Decimal
from functools import partial
from pathlib import Path

import pytest

from engine.formats.process_file import read_file
from engine.run.commands import Decide, Start
from engine.run.standing.waiting import is_visible
from engine.run.view.hiding import data_without, hidden_fields
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.expectations import OBSERVERS
from engine.scenarios.playing.runner import first_failure
from tests.live import Live, with_uploads

CASES = sorted((Path(__file__).parents[2] / "cases").glob("*.yaml"))


class HttpRun(DryRun):
    """Sends each command over HTTP too, and compares the answer with the run that the scenario judges."""

    def __init__(self, api, live, clock):
        super().__init__(live.process)
        self.api, self.live, self.clock, self.at, self.people_stored = api, live, clock, None, None

    def send(self, command):
        self.clock.now = self.now
        if self.people is not self.people_stored:
            self.live.set_people(self.people)
            self.people_stored = self.people
        answer = self.api[command.actor].post(*self.call_for(command))
        played = super().send(command)
        if played.refusal is None:
            assert answer.status_code == (201 if isinstance(command, Start) else 200), answer.text
            self.at = f"/requests/{answer.json['id']}"
            self.compare(answer.exact, command.actor)
        elif isinstance(command, Start) or is_visible(self.situation, command.actor):
            assert answer.refusal == (403 if played.refusal.code == "not_allowed" else 422, played.refusal.code)
        else:
            assert answer.refusal == (404, "not_found")
        return played

    def call_for(self, command):
        data = with_uploads(self.process.fields, command.data or {}, partial(self.uploaded, command.actor))
        if isinstance(command, Start):
            return "/requests", {"process": self.process.key, "data": data, "state": command.state}
        body = {"revision": self.request.revision, "data": data}
        if not isinstance(command, Decide):
            return f"{self.at}/edits", body
        chosen = {name: getattr(command, name) for name in ("outcome", "next", "qualifier", "note")}
        return f"{self.at}/decisions", body | chosen | {"due": command.due and str(command.due)}

    def uploaded(self, actor, name):
        return self.api[actor].post("/files", file=(name, b"-")).json["reference"]

    def compare(self, answered, reader):
        for name in ("state", "active", "tracks", "status", "offered", "waiting_for", "stakeholders"):
            assert answered[name] == OBSERVERS[name](self)
        assert [visit["state"] for visit in answered["visits"]] == OBSERVERS["path"](self)
        seen = data_without(hidden_fields(self.situation, reader), self.request.data)
        assert answered["data"].keys() == seen.keys()
        assert all(answered["data"][key] == v for key, v in seen.items() if isinstance(v, Decimal | str))


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_every_scenario_passes_as_a_dry_run_and_those_without_a_wait_as_real_requests(empty_api, site, clock, path):
    document, real = read_file(path), 0
    for key, spec in document.processes.items():
        live = Live(site, document, key)
        for name, steps in spec.scenarios.items():
            script = {"steps": [step.plain() for step in steps]}
            assert empty_api["admin"].post(f"/processes/{key}/dry-runs", script).json["passed"], name
            if not any(step.wait for step in steps):
                assert first_failure(HttpRun(empty_api, live, clock), steps) is None, name
                real += 1
    assert real
