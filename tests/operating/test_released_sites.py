"""What earlier releases stored, on both databases and out of a backup."""

from datetime import timedelta
from decimal import Decimal

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import select
from standardwebhooks import Webhook

from engine.operations.access import CONSOLE, Actor
from engine.operations.administration.deliveries import delivery_counts, list_deliveries, retry_deliveries
from engine.operations.administration.going_live import is_live
from engine.operations.administration.verifying import verify_requests
from engine.operations.background import worker_for
from engine.operations.designs.processes import open_process
from engine.operations.designs.reviewing.approvals import approval_standing
from engine.operations.people.signing_in.passwords import sign_in
from engine.operations.requests import acting
from engine.operations.requests.attachments import download_file
from engine.operations.requests.redesigning.migration import migrate_requests
from engine.operations.requests.searching import find_requests
from engine.operations.requests.timers import fire_due_timers
from engine.store.database import schema
from engine.store.requests.attachments import read_reference
from engine.store.site.home import Home
from engine.store.tables import Base
from engine.store.tables.people import Account
from engine.store.tables.requests import RequestRow
from tests.conftest import opened
from tests.engine.harness import document
from tests.live import Live
from tests.operating import released_site

pytest_plugins = ["tests.servers"]

RELEASES = sorted(file.parent for file in released_site.SITES.glob("*/database.sql"))
BEGAN = "2024-01-08 09:00:00.000000"
# As 0.1.0 wrote them. Request 1 is closed, r1 has voted on 2, and 3 waits for boss.
QUEUED = f"""
INSERT INTO outbox VALUES
(4, 'a4', 1, 'waiting', 'mail', 'boss', 'Waiting for you: Pens', '', '{BEGAN}', 'pending', 0, '{BEGAN}', NULL, NULL),
(5, 'a5', 2, 'waiting', 'mail', 'r1', 'Waiting for you: Two', 'Two', '{BEGAN}', 'held', 1, '{BEGAN}', NULL, NULL),
(6, 'a6', 3, 'waiting', 'mail', 'boss', 'Waiting for you: Chairs', '', '{BEGAN}', 'failed', 13, '{BEGAN}', NULL, 'No.'),
(7, 'a7', 2, 'webhook', 'webhook erp', 'erp', 'Two', '{{"n": 7}}', '{BEGAN}', 'pending', 2, '{BEGAN}', 'died', 'Down.'),
(8, 'a8', NULL, 'invitation', 'mail', 'b1', 'Your invitation', '', '{BEGAN}', 'pending', 0, '{BEGAN}', NULL, NULL);
"""


@pytest.fixture(params=["sqlite", "postgresql", "restored"])
def upgraded(request, tmp_path, clock, waypost):
    """Gives the home of a release's site, which the commands have brought up to date."""
    home, clock.now = Home(tmp_path / "home"), released_site.ENDED

    def upgrade(release, then=""):
        released_site.load(release, home, then)
        if request.param != "restored":
            assert waypost(home, "upgrade", "--backed-up").exit_code == 0
            if request.param == "postgresql" and release.name != "0.1.0":  # It knows that it is a copy.
                assert waypost(home, "go-live").exit_code == 0
            return home
        restored = Home(tmp_path / "restored")
        assert waypost(home, "backup", tmp_path / "site.zip").exit_code == 0
        assert waypost(restored, "restore", tmp_path / "site.zip").exit_code == 0
        assert "is now the live site" in waypost(restored, "go-live").stdout
        return restored

    if request.param == "postgresql":
        server = request.getfixturevalue("postgresql")
        with server.database() as name:
            home = Home(home.folder, server.url(name))
            yield upgrade
    else:
        yield upgrade


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_the_site_of_each_release_opens_and_its_requests_finish(release, upgraded, clock):
    with opened(upgraded(release)) as site:
        assert schema.is_current(site.database) and is_live(site)
        with site.database.read_session() as session:
            context = MigrationContext.configure(session.connection(), opts={"include_name": schema.is_declared})
            assert compare_metadata(context, Base.metadata) == []
            people = {account.name: Actor.of(account) for account in session.query(Account)}
        assert sign_in(site, "owner", released_site.PASSWORD, "127.0.0.1").is_admin
        labels = [open_process(site, CONSOLE, "P", number).design.process.label for number in (1, 2, None)]
        assert labels == ["Orders", "Purchase orders", "Not published yet"]
        claims = [] if release.name == "0.1.0" else [5]
        assert list(verify_requests(site)) == [(number, [], "") for number in range(1, 5 + len(claims))]
        for number in claims:
            claim = acting.decide(site, people["b1"], number, "SIGN/OK")
            assert claim.tracks == {"PAPERS": "open", "SIGN": "complete", "BOOK": "complete"}
            assert [claim.request.data[key] for key in ("total", "booking")] == [Decimal("129.50"), "B-7"]
            assert (claim.request.reference, claim.request.data["items"][0]["what"]) == ("C-001", "호텔")
            acting.decide(site, people["r3"], number, "PAPERS/FINE")

        [voted] = find_requests(site, people["other"], "waiting").items
        quote = download_file(site, people["other"], read_reference(voted.request.data["quote"][0]).key)
        assert (quote.name, b"".join(quote.chunks)) == ("견적.txt", released_site.QUOTE)
        acting.decide(site, people["other"], voted.id, "APPROVED")
        [handed] = find_requests(site, people["b1"], "waiting").items
        acting.decide(site, people["b1"], handed.id, "APPROVED")
        acting.start(site, people["requester"], "P", data={"amount": 1})
        clock.now += timedelta(days=8)
        fire_due_timers(site)

        with site.database.read_connection() as connection:
            statuses = connection.scalars(select(RequestRow.status).order_by(RequestRow.id)).all()
        assert statuses == ["denied", "complete", "denied", "complete", *["complete"] * len(claims), "denied"]
        assert list(verify_requests(site)) == [(number, [], "") for number in range(1, 6 + len(claims))]


def test_requests_of_the_first_release_finish_on_a_version_with_tracks(tmp_path, clock, waypost):
    home, clock.now = Home(tmp_path / "home"), released_site.ENDED
    released_site.load(released_site.SITES / "0.1.0", home, "")
    assert waypost(home, "upgrade", "--backed-up").exit_code == 0
    board = "  BOARD: {outcomes: {APPROVED: {needs: TWO_OF_RED, next: ORDERED, then: CALL}}}"
    tracks = """  BOTH:
    tracks:
      MONEY: {states: {BOARD: {kind: start, outcomes: {APPROVED: {needs: TWO_OF_RED, ends: complete}}}}}
      LEGAL: {states: {READ: {kind: start, by: manager, outcomes: {APPROVED: {ends: complete}}}}}
    outcomes: {AGREED: {after: 0, when: {tracks: {all: complete}}, next: ORDERED}}"""
    design = released_site.PROCESS.partition("rules:")[0].replace(board, tracks).replace("to: BOARD", "to: BOTH")
    with opened(home) as site:
        live = Live(site, document(design, released_site.LIBRARY))
        for old in (1, 2):
            assert not migrate_requests(
                site, CONSOLE, "P", old, 3, keep_votes=True, states={"BOARD": "MONEY/BOARD"}
            ).staying
        voted = acting.decide(site, live["r3"], 2, "MONEY/APPROVED")  # The second vote of two.
        assert (voted.version, voted.tracks) == (3, {"MONEY": "complete", "LEGAL": "open"})
        for name, number, outcome in (("boss", 2, "LEGAL/APPROVED"), ("boss", 3, "APPROVED"), ("b1", 4, "APPROVED")):
            assert acting.decide(site, live[name], number, outcome).request.status == "complete"
        assert list(verify_requests(site)) == [(number, [], "") for number in range(1, 5)]


def test_what_was_queued_before_the_upgrade_goes_out_unless_it_no_longer_waits(upgraded, mail_server, receiver):
    with opened(upgraded(released_site.SITES / "0.1.0", QUEUED)) as site:
        [failed] = list_deliveries(site, CONSOLE, "failed").items
        assert failed.tries == [(13, None, "No.")]
        mail_server.set_up(site)
        secret = receiver.set_up(site, "erp").secret
        assert (retry_deliveries(site, CONSOLE, "held"), retry_deliveries(site, CONSOLE, "failed")) == (4, 1)
        worker_for(site).run_once()
        assert delivery_counts(site, CONSOLE) == {}
    assert sorted((message["To"].partition("@")[0], message["Subject"]) for message in mail_server.messages) == [
        ("b1", "Lamps"),
        ("b1", "Your invitation"),
        ("boss", "Chairs"),
        ("boss", "Waiting for you: Chairs"),
        ("requester", "노트북; 'two' is Board"),
    ]
    [call] = receiver.calls
    assert (call.headers["webhook-id"], Webhook(secret).verify(call.body, call.headers)) == ("msg_a7", {"n": 7})


def test_a_released_site_is_never_written_again(monkeypatch, tmp_path):
    (tmp_path / "0.1.0").mkdir()
    monkeypatch.setattr(released_site, "SITES", tmp_path)
    monkeypatch.setattr(released_site, "version", lambda _: "0.1.0")
    with pytest.raises(SystemExit, match="never written again"):
        released_site.main()
    assert list((tmp_path / "0.1.0").iterdir()) == []


def test_whoever_edited_a_draft_before_the_upgrade_is_its_editor(upgraded):
    edited = (
        "UPDATE draft_edit SET user_id = 2, at = '2024-01-07 09:00:00.000000' WHERE id = 1;"
        "UPDATE draft_edit SET user_id = 1, at = '2024-01-09 09:00:00.000000' WHERE id = 2;"
    )
    with opened(upgraded(RELEASES[0], edited)) as site:
        assert [each.name for each in approval_standing(site, CONSOLE, "P").editors] == ["owner"]
