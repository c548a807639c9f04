"""A restricted value and a restricted file reach nobody who may not see them, by any route, mail, webhook or log.

A feature that shows requests needs only a call in `routes.py`, and its settings in `RESTRICTED`.
"""

import logging
import re
from io import BytesIO

import pytest
from bs4 import BeautifulSoup

from engine.operations.people import members
from engine.operations.requests import acting
from engine.operations.requests.attachments import upload_file
from engine.store.requests.attachments import read_reference
from tests.accounts import timerless_worker
from tests.studio import furnished as furniture
from tests.studio import test_access
from tests.studio.furnished import Furnished, watched
from tests.studio.routes import CALLS, REQUESTS, get
from tests.studio.test_access import answer_to, content_of

pytest_plugins = ["tests.servers"]

CANARY = "zx99"
READER = "spare"
# Everyone who sees the requests, or the site's records of them.
OTHERS = ("requester", "approver", "owner", "root")
RESTRICTED = {
    "groups: {": "groups: {PAYROLL: {}, ",
    "  quotes: {type: file}\n": """  quotes: {type: file}
  account: {visible_to: "group:PAYROLL"}
  slip: {type: file, visible_to: "group:PAYROLL"}
  contact: {type: email, visible_to: "group:PAYROLL"}
  witness: {type: person, visible_to: "group:PAYROLL"}
  pay: {type: number, visible_to: "group:PAYROLL"}
  yearly: {type: number, computed: {product: [pay, 12]}}
  copy: {type: number, at_start: false, visible_to: "group:PAYROLL"}
  rows: {type: table, visible_to: "group:PAYROLL", columns: {what: {}, proof: {type: file}}}
visible_to: "group:PAYROLL"
""",
    "activities:\n": """activities:
  QUOTE: {type: email, to: [requester, manager, "group:PAYROLL"], subject: "Pay {account}",
          text: "{slip} {rows} {yearly}"}
  WRITE: {type: email, to: ["field:contact", "field:witness"], text: "To {account}"}
  POST: {type: webhook, endpoint: erp}
  BANK: {type: webhook, endpoint: bank, fields: [account]}
  COPY: {type: set_field, field: copy, value: "{account}"}
""",
    "    edit: [amount, memo]\n": """    edit: [amount, memo, account]
    on_enter: [QUOTE, WRITE, POST, BANK, COPY]
""",
    "      EXPIRED:": """      CORRECTED: {by: "group:PAYROLL", stays: true, edit: [account, slip]}
      WITNESSED: {by: "field:witness", optional: true, next: REFUSED}
      EXPIRED:""",
}
# The first of two worlds that differ only in what is restricted.
VALUES = {"account": f"{CANARY}-new", "pay": "7001", "yearly": "84012", "witness": "rival"}
PROBES = [
    *get((), *(f"/requests?view=all&q={value}" for value in VALUES.values())),
    *get((), *(f"/requests?view=all&process=P&field={key}&value={value}" for key, value in VALUES.items())),
    *get((), *(f"/requests/data/{file}?view=all&q=7001" for file in ("requests.csv", "history.xes"))),
    *get((), "/api/v1/requests?text=7001&limit=1", "/requests/files/{slip}", "/api/v1/files/{slip}"),
    *get((), "/requests/files/{proof}", "/requests/1?before=4", "/admin/deliveries/sent", "/admin/deliveries/failed"),
    *get((), "/api/v1/requests/2/history", "/requests/data/requests.xlsx?view=all&process=P"),
]


@pytest.fixture
def furnished(site, clock, monkeypatch, mail_server, receiver):
    orders = furniture.ORDERS
    for place, settings in RESTRICTED.items():
        assert place in orders
        orders = orders.replace(place, settings)
    monkeypatch.setattr(furniture, "ORDERS", orders)
    furnished = Furnished(site)
    members.add_members(site, furnished.actors["owner"], "P", "PAYROLL", [READER])
    furnished.sign_in(READER)
    mail_server.set_up(site, "http://localhost")
    for name in ("erp", "bank"):
        receiver.set_up(site, name, f"/{name}")
    furnished.plain = upload_file(site, furnished.actors["requester"], "quote.txt", BytesIO(b"Plain"))
    yield furnished
    furnished.close()


def add_requests(furnished, mail_server, word=CANARY, pay=7001, witness="rival"):
    """As `Furnished.add_requests`. The first one's account is changed, and the second one's mail bounces."""
    site, requester = furnished.site, furnished.actors["requester"]
    slip, proof = (upload_file(site, requester, f"{word}.txt", BytesIO(word.encode())) for _ in range(2))
    furnished.known |= {"slip": read_reference(slip).key, "proof": read_reference(proof).key}
    furnished.known["file"] = read_reference(furnished.plain).key
    data = {"amount": 5, "account": f"{word}-old", "contact": f"{word}@example.org", "pay": pay, "witness": witness}
    files = {"quotes": [furnished.plain], "slip": [slip], "rows": [{"what": word, "proof": [proof]}]}
    first = acting.start(site, requester, "P", data=data | files)
    acting.decide(site, furnished.actors[READER], first.id, "CORRECTED", data={"account": f"{word}-new"})
    timerless_worker(site).run_once()
    acting.decide(site, furnished.actors["approver"], acting.start(site, requester, "P", data=data).id, "APPROVED")
    mail_server.refusals = [f"550 5.1.1 No {word}@example.org here"] * 20
    timerless_worker(site).run_once()
    mail_server.refusals = []


def is_about_requests(call):
    return call in PROBES or any(call.url == each.url for each in REQUESTS)


def at_revision_2(call):
    return call._replace(body=call.body | {"revision": 2}) if call.body and "revision" in call.body else call


def test_it_is_in_no_answer_of_any_route_and_in_no_log(app, furnished, mail_server, caplog):
    test_access.test_there_is_a_call_for_every_route(app)
    caplog.set_level(logging.INFO, "engine")
    add_requests(furnished, mail_server)
    stale = [call for call in REQUESTS if at_revision_2(call) != call]
    calls, shown = [*map(at_revision_2, CALLS), *stale, *(each for each in PROBES if CANARY not in each.url)], set()
    with watched(furnished) as put_back:
        for call in calls:
            for role in (*OTHERS, READER) if is_about_requests(call) else ("owner", "root"):
                response = answer_to(furnished, role, call)
                if role in call.who and "/requests/1/" in call.url and call not in stale:
                    assert response.status_code < 400 or response.status_code == call.status, call
                if CANARY in (content_of(response) + str(response.headers)).lower():
                    shown.add((role, call.url))
                put_back()
    assert {each for each in shown if each[0] != READER} == set()
    assert CANARY not in "".join(
        each.getMessage() for each in caplog.records if each.name.startswith(("engine", "studio"))
    )
    # Or a canary that is never shown would pass for one that never leaks.
    places = ["/requests/1", "/api/v1/requests", "/api/v1/requests/1/history", "/requests/files/{slip}"]
    places += ["/requests/files/{proof}", "/api/v1/files/{slip}", "/processes/P/insights/data/history.xes"]
    assert {(READER, url) for url in places} <= shown


def test_it_is_only_in_mail_to_its_readers_and_in_webhooks_that_list_it(furnished, mail_server, receiver):
    add_requests(furnished, mail_server)
    quoting = {mail["To"] for mail in mail_server.messages if CANARY in f"{mail['subject']} {mail.get_content()}"}
    assert quoting == {f"{furniture.MARK}mailbox@example.com"}
    words = {(mail["To"], mail["subject"], mail.get_content().splitlines()[0]) for mail in mail_server.messages}
    assert {
        ("requester@example.com", "Pay •••", "••• ••• •••"),
        (f"{CANARY}@example.org", "Purchases", "To •••"),
    } <= words
    assert {(call.path, CANARY in call.body.decode()) for call in receiver.calls} == {("/erp", False), ("/bank", True)}
    assert not any(b"slip" in call.body or b"yearly" in call.body for call in receiver.calls)


def without_noise(response):
    """Tokens, the keys of files, the time of day, and how far the checks of the design have come."""
    text = content_of(response)
    if 'id="status"' in text:
        page = BeautifulSoup(text, "html.parser")
        page.find(id="status").clear()
        text = str(page)
    return re.sub(r'<[^<]*"(csrf.token|once)"[^>]*>|<dcterms.*|(?<=files/)\w+|(?<=\[)\w{16}(?=\])', "", text)


def test_no_search_filter_order_or_count_tells_it_from_another_value(furnished, mail_server):
    pages = ("insights", "versions", "publish/replay", "migrate", "/processes", "stuck")
    calls = [call for call in CALLS if call.method == "GET" and (call in REQUESTS or call.url.endswith(pages))]

    def answers(**values):
        add_requests(furnished, mail_server, **values)
        return {
            (role, call.url): without_noise(answer_to(furnished, role, call))
            for role in (*OTHERS, READER)
            for call in (*calls, *PROBES)
        }

    with watched(furnished) as put_back:
        one = answers()
        put_back()
        furnished.site = furnished.app.extensions["site"]
        other = answers(word="a-longer-word", pay=3, witness="tester")
    for (role, url), answer in one.items():
        assert role == READER or answer == other[role, url], (role, url)
    searches = [call.url for call in PROBES if re.search("(q|text|value)=", call.url)]
    assert [url for url in searches if one[READER, url] == other[READER, url]] == []
