"""Interventions and migration by level, through the API and the command line."""

import pytest
from click.testing import CliRunner

from studio.cli import main
from tests.engine.run.test_tracks import BALLOTS, holder
from tests.live import Live

RENAMED = BALLOTS.replace("X: {states: {S:", "X: {states: {T:").replace("Y: ", "Z: ")


def test_a_seat_is_handed_on_in_one_track_and_a_closed_track_is_moved(empty_api, site):
    live = Live(site, holder())
    stored, admin = live.start(), empty_api["admin"]
    at, seen = f"/requests/{stored.id}", {"revision": stored.request.revision, "note": "Why"}
    assert empty_api["r1"].post(f"{at}/decisions", seen | {"outcome": "X/DONE"}).json["active"] == ["Y/S"]
    handed = admin.post(f"{at}/handovers", seen | {"seat": "both", "to": "other", "track": "Y"}).json
    assert (handed["tracks"], handed["waiting_for"]) == ({"X": "complete", "Y": "open"}, ["b1", "other"])
    assert admin.post(f"{at}/moves", seen | {"state": "X/S"}).refusal == (409, "stale")
    moved = admin.post(f"{at}/moves", seen | {"state": "X/S", "revision": handed["revision"]}).json
    assert moved["offered"] == ["X/DONE", "X/FAIL", "Y/DONE", "Y/FAIL"]


@pytest.fixture
def live(site):
    live = Live(site, BALLOTS)
    live.decide(live.start(), "r1", "X/DONE")
    live.publish(RENAMED)
    return live


def test_a_migration_is_previewed_and_then_done_as_seen(empty_api, live):
    def call(**more):
        choices = {"from_version": 1, "to_version": 2, "keep_votes": True, **more}
        return empty_api["admin"].post("/processes/P/migrations", choices)

    unmapped = call().json
    assert "does not have X/S" in unmapped["staying"][0]["reason"]
    preview = call(states={"X/S": "X/T"}).json
    [moving] = preview["moving"]
    assert moving["levels"][1] == {"was_in": "X/S", "state": "X/T", "status": "open"}
    assert (moving["started_tracks"], moving["stopped_tracks"]) == (["Z"], ["Y"])
    assert call(states={"X/S": "X/T"}, seen=unmapped["fingerprint"]).refusal == (409, "stale")
    assert call(states={"X/S": "X/T"}, seen=preview["fingerprint"]).json == preview
    assert empty_api["admin"].get("/requests/1").json["active"] == ["X/T", "Z/S"]


def test_the_command_previews_and_moves_only_once_it_knows_what_becomes_of_votes(live):
    def run(*more):
        home = {"WAYPOST_HOME": str(live.site.home.folder)}
        return CliRunner().invoke(main, ["migrate", "P", "1", "2", *more], env=home)

    assert (run().exit_code, run("--state", "X/S").exit_code) == (1, 2)
    mapped = ("--state", "X/S=X/T")
    assert "Would move to version 2: 1" in run(*mapped).stdout
    assert "--votes keep" in run(*mapped, "--move").stderr
    assert run(*mapped, "--move", "--votes", "void").stdout.splitlines() == [
        "Moved to version 2: 1",
        "  A -> A: 1",
        "  X/S -> X/T: 1",
        "  Track Z starts: 1",
        "  Track Y stops unfinished: 1",
        "  Votes voided: 1",
    ]
    assert live.found("admin", state="Z/S") == [1]
