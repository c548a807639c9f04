"""Kill servers, their processes and workers at random under load, restart PostgreSQL, and check every promise.

The seed fixes the calls, the victims and the pauses. Where a kill lands is up to the machine. The programs' clock runs
60 times as fast, so that timers, leases and retries come round within the run.
"""

import json
import random
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import click
import psutil
from sqlalchemy import func, select

from engine.operations.access import CONSOLE
from engine.operations.administration.verifying import damage_to_database, verify_requests
from engine.operations.background import worker_is_alive
from engine.operations.people.tokens import create_token
from engine.operations.requests.attachments import download_file
from engine.operations.site import Site
from engine.run.history.events import Email, Reminded, Stayed, Taken, Voted, Webhook
from engine.store.requests.attachments import read_reference
from engine.store.requests.history import load_events
from engine.store.site.home import Home
from engine.store.tables.delivery import OutboxRow
from engine.store.tables.requests import RequestRow
from tests.databases import HOW_TO_GET_POSTGRESQL, postgresql_programs, running_postgresql
from tests.live import Live
from tests.operating.load import PATIENCE_SECONDS, PEOPLE, PROCESS, Client
from tests.operating.programs import Program, fast_clock, reserved_port
from tests.servers import eventually, running_mail_server, running_receiver

SPEED = 60
CLIENTS = 4
KILLS_PER_RESTART = 50


def soak(database, kills, seed):
    """Gives what was counted, or fails with the promise that was broken."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="waypost-soak-")))
        postgresql = stack.enter_context(running_postgresql(durable=True)) if database == "postgresql" else None
        clock, log = (datetime.now(UTC), SPEED), folder / "log"
        stack.enter_context(_shown_on_failure(log))
        Site.now = fast_clock(*clock)
        site = Site.open(Home(folder / "home", postgresql and postgresql.url("postgres")))
        stack.callback(site.database.engine.dispose)
        mail, receiver = stack.enter_context(running_mail_server()), stack.enter_context(running_receiver())
        mail.set_up(site)
        receiver.set_up(site, "erp")
        live = Live(site, PROCESS)
        tokens = {name: create_token(site, CONSOLE, "Soak", owner=name) for name in PEOPLE}
        ports = [stack.enter_context(reserved_port()) for _ in range(2)]
        commands = [*(["serve", "--port", port, "--processes", 2] for port in ports), ["worker"]]
        programs = [stack.enter_context(Program(site.home, command, log, clock)) for command in commands]

        clients = [Client(f"{seed}-{number}", ports, tokens) for number in range(CLIENTS)]
        with ThreadPoolExecutor(CLIENTS) as threads:
            running = [threads.submit(client.run) for client in clients]
            try:
                restarts = _wreak_havoc(random.Random(seed), kills, programs, postgresql, clients, running)
            finally:
                for client in clients:
                    client.stopping.set()
            for each in running:
                each.result()
        eventually(lambda: _is_all_done(site), PATIENCE_SECONDS)
        eventually(lambda: worker_is_alive(site), PATIENCE_SECONDS)
        assert "Traceback" not in log.read_text()
        lives = [life for client in clients for life in client.lives]
        troubles = sum((client.troubles for client in clients), Counter())
        return {"kills": kills, "restarts": restarts, **troubles, **_check(live, lives, mail, receiver)}


@contextmanager
def _shown_on_failure(log):
    log.touch()
    try:
        yield
    except Exception as error:
        text = log.read_text()
        error.add_note(
            f"The programs said:\n{text[text.find('Traceback') :][:20_000] if 'Traceback' in text else text[-3_000:]}"
        )
        raise


def _wreak_havoc(chance, kills, programs, postgresql, clients, running):
    def answered():
        for each in running:
            if each.done():
                each.result()
        return sum(client.answered for client in clients)

    restarts, period = 0, min(KILLS_PER_RESTART, kills)
    for number in range(kills):
        enough = answered() + 2 * CLIENTS
        eventually(lambda enough=enough: answered() >= enough, PATIENCE_SECONDS)
        time.sleep(chance.uniform(0, 0.6))
        if postgresql and number % period == period // 2:
            postgresql.stop()  # With no checkpoint, so that it has to recover as after a crash.
            postgresql.start()
            restarts += 1
            for program in programs:
                if not program.is_running:  # One that was just starting has said that the database is away.
                    program.start()
        victim = chance.choice(programs)
        if number % 2 and victim.is_running and (parts := victim.parts()):
            with suppress(psutil.NoSuchProcess):
                chance.choice(parts).kill()  # Its server replaces it.
        else:
            victim.kill()
            victim.start()
    return restarts


def _is_all_done(site):
    with site.database.read_connection() as connection:
        unfinished = (select(RequestRow.id).filter_by(status="open"), select(OutboxRow.id).filter_by(status="pending"))
        return not any(connection.scalar(query.limit(1)) for query in unfinished)


def _check(live, lives, mail, receiver):
    site, counts, messages_due = live.site, Counter(requests=len(lives)), Counter()
    with site.database.read_connection() as connection:
        assert connection.scalar(select(func.count(RequestRow.id))) == len(lives), "A start was lost or repeated."
        outbox = connection.execute(select(OutboxRow.message_id, OutboxRow.request_id, OutboxRow.kind)).all()
        for life in lives:
            events = load_events(connection, life.id)
            decisions = [event.note for event in events if isinstance(event, Voted | Stayed)]
            assert sorted(decisions) == sorted(life.acknowledged), (
                f"Request {life.id} has {decisions}, not {life.acknowledged}."
            )
            timers = [
                getattr(event, "outcome", "reminder")
                for event in events
                if isinstance(event, Reminded) or (isinstance(event, Taken) and event.actor is None)
            ]
            expected = ["JOINED", *["BY_CLOCK"] * ("BY_HAND" not in decisions[-1]), "reminder", "RESTED"]
            assert timers == expected, f"The timers of request {life.id} were {timers}, not {expected}."
            for reference, content in life.files.items():
                stored = download_file(site, live["requester"], read_reference(reference).key)
                assert b"".join(stored.chunks) == content, f"A file of request {life.id} has changed."
            messages_due.update((life.id, type(e).__name__.lower()) for e in events if isinstance(e, Email | Webhook))
            counts.update(decisions=len(decisions), timers=len(timers), files=len(life.files))

    queued = Counter((row.request_id, row.kind) for row in outbox if row.kind != "waiting")
    assert queued == messages_due, "The outbox does not have each of the histories' messages once."
    arrived = list(map(_id_of, mail.messages))
    arrived += [call.headers["webhook-id"].removeprefix("msg_") for call in receiver.calls if _is_whole(call)]
    # One that was sent just before a kill leaves the outbox unrecorded, if its request has stopped waiting since.
    waiting = {_id_of(message) for message in mail.messages if message["Subject"].startswith("Waiting for you")}
    assert set(arrived) == waiting | {row.message_id for row in outbox}, (
        "A message never went out, or came from nowhere."
    )
    doubtful = [verdict for verdict in verify_requests(site) if verdict.differences or verdict.unproven]
    assert not doubtful + damage_to_database(site), doubtful
    return {**counts, "messages": len(outbox), "sent again": len(arrived) - len(set(arrived))}


def _id_of(message):
    return message["Message-ID"][1:].partition("@")[0]


def _is_whole(call):
    return len(call.body) == int(call.headers["Content-Length"])


@click.command(help=__doc__)
@click.option("--database", "databases", type=click.Choice(["sqlite", "postgresql"]), multiple=True)
@click.option("--kills", default=200, type=click.IntRange(1, 2_000), show_default=True)
@click.option("--seed", default=1, show_default=True)
def main(databases, kills, seed):
    databases = databases or ("sqlite", "postgresql")
    if "postgresql" in databases and postgresql_programs() is None:
        raise click.ClickException(HOW_TO_GET_POSTGRESQL)
    for database in databases:
        began = time.monotonic()
        counted = soak(database, kills, seed)
        click.echo(json.dumps({"database": database, "seconds": round(time.monotonic() - began), **counted}))


if __name__ == "__main__":
    main()
