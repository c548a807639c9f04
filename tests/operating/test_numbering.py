"""Numbers have no gap and no repeat, however many start at once and whenever a server dies."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException

from sqlalchemy import func, select

from engine.operations.access import CONSOLE
from engine.operations.people.tokens import create_token
from engine.operations.requests.searching import Filters, all_found
from engine.store.tables.requests import RequestRow
from tests.engine.harness import one_state
from tests.live import Live
from tests.operating.programs import LOOPBACK, Program, reserved_port
from tests.servers import eventually

AT_ONCE, EACH, KILLS = 20, 4, 3


def post(port, token, key, amount):
    """None if the server died."""
    headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json", "Idempotency-Key": key}
    with suppress(OSError, HTTPException), closing(HTTPConnection(LOOPBACK, port, timeout=60)) as connection:
        connection.request(
            "POST", "/api/v1/requests", json.dumps({"process": "P", "data": {"amount": amount}}), headers
        )
        response = connection.getresponse()
        answer = response.read()
        return json.loads(answer) if response.status in (201, 422) else None


def test_20_starts_at_once_with_kills_between(any_site, tmp_path):
    live = Live(any_site, one_state("GO: {next: END}", "numbering: N-{number:3}"))
    token = create_token(any_site, CONSOLE, "Test", owner="requester")

    def stored():
        with any_site.database.read_connection() as connection:
            return connection.scalar(select(func.count(RequestRow.id)))

    def starts(client):
        references = []
        for number in range(EACH):
            for amount in ("refused", 1):
                answers, port = [], ports[client % 2]
                eventually(partial(answered, answers, port, token, f"{client}-{number}", amount), 120)
            references.append(answers[-1]["reference"])
        return references

    with ExitStack() as stack:
        ports = [stack.enter_context(reserved_port()) for _ in range(2)]
        servers = [
            stack.enter_context(Program(any_site.home, ["serve", "--port", port], tmp_path / "log")) for port in ports
        ]
        with ThreadPoolExecutor(AT_ONCE) as pool:
            given = pool.map(starts, range(AT_ONCE))
            for kill in range(KILLS):
                eventually(lambda enough=1 + 20 * kill: stored() >= enough, 120)
                servers[kill % 2].kill()
                servers[kill % 2].start()
            answered_with = sorted(reference for references in given for reference in references)
    expected = [f"N-{number:03}" for number in range(1, AT_ONCE * EACH + 1)]
    assert answered_with == expected
    assert (
        sorted(view.request.reference for view in all_found(any_site, live["requester"], "all", Filters())) == expected
    )


def answered(answers, *call):
    answers.append(post(*call))
    return answers[-1]
