"""Every route as every role: who gets through, what changes, and which markers come back."""

import re
from io import BytesIO
from zipfile import ZipFile

import pytest

from engine.operations.access import CONSOLE
from engine.operations.designs.checking import checker
from engine.operations.designs.processes import open_process
from engine.operations.requests.mail.telling import tell_newly_waited
from tests.accounts import timerless_worker
from tests.servers import running_mail_server
from tests.studio.furnished import MARK, ROLES, Furnished, watched
from tests.studio.routes import CALLS, LIBRARY_READERS, OWNERS, PARTIES, REQUESTS, ROOT, TESTERS, prepared

MAY_READ = {
    "draft": TESTERS,
    "hidden": OWNERS,
    "library": LIBRARY_READERS,
    "request": PARTIES,
    "run": {"tester"},
    "token": {"requester", "root"},
    "mailbox": ROOT,
    "setting": ROOT,
}
# Wrong passwords are counted, which is the one trace that a refusal may leave.
THROTTLE = {"sign_in_attempt"}
# What is worked out from a log is kept for its uploader, even if they only read.
RESULTS = {"job"}


@pytest.fixture
def furnished(site, clock):
    furnished = Furnished(site)
    yield furnished
    furnished.close()


def answer_to(furnished, role, call):
    method, url, body = prepared(call, furnished.known)
    return furnished.send(role, method, url, **body)


def content_of(response):
    if not response.data.startswith(b"PK"):
        return response.data.decode(errors="replace")
    with ZipFile(BytesIO(response.data)) as workbook:
        return "".join(workbook.read(name).decode() for name in workbook.namelist())


def markers_in(text):
    return set(re.findall(f"{MARK}({'|'.join(MAY_READ)})", text.lower()))


def went_as_expected(call, role, response):
    status = response.status_code
    if role == "visitor" and role not in call.who and status == 303:
        return response.location.startswith("/sign-in")
    if role in call.who:
        return status == call.status if call.status else status < 400
    return status in ((401, 403, 404) if call.method == "GET" else (401, 403, 404, 409, 422))


def test_there_is_a_call_for_every_route(app):
    adapter, known = app.url_map.bind(""), dict.fromkeys(("invitation", "absence", "token", "file", "log"), 1)
    matched = ((adapter.match(c.url.format(**known).partition("?")[0], c.method, True)[0], c.method) for c in CALLS)
    routes = {(rule.rule, method) for rule in app.url_map.iter_rules() for method in rule.methods - {"HEAD", "OPTIONS"}}
    assert routes - {(rule.rule, method) for rule, method in matched} == set()


def test_each_role_gets_only_what_is_theirs_and_changes_nothing_else(furnished):
    furnished.add_requests()
    faults, read = [], set()
    with watched(furnished) as changes:
        for call in CALLS:
            for role in ROLES:
                response, changed = answer_to(furnished, role, call), changes()
                seen = markers_in(content_of(response) + str(response.headers))
                read |= {(marker, role) for marker in seen}
                about = f"{role}: {call.method} {call.url}"
                if not went_as_expected(call, role, response):
                    faults.append(f"{about} answered {response.status_code}")
                changed -= THROTTLE | (RESULTS if role in call.who and "{log}" in call.url else set())
                if changed and (call.method == "GET" or role not in call.who or call.status):
                    faults.append(f"{about} changed {changed}")
                faults += [f"{about} showed the {marker}" for marker in seen if role not in MAY_READ[marker]]
    assert not faults, "\n".join(faults)
    # Or a marker that is never shown would pass for one that never leaks.
    assert read == {(marker, role) for marker, roles in MAY_READ.items() for role in roles}


def test_no_page_takes_a_post_without_its_token(furnished):
    furnished.add_requests()
    furnished.app.config["WTF_CSRF_ENABLED"] = True
    posts = [call for call in CALLS if call.method == "POST" and not call.url.startswith("/api/")]
    assert {answer_to(furnished, "root", call).status_code for call in posts} == {400}


def test_requests_make_no_difference_to_those_who_may_not_see_them(furnished):
    """This is what catches counts, figures and telling errors, which hold no marker."""
    furnished.known["file"] = "0" * 32
    pages = ("insights", "versions", "publish/replay", "/processes")
    calls = [call for call in CALLS if call.method == "GET" and (call in REQUESTS or call.url.endswith(pages))]

    def answers():
        return {
            (role, call.url): re.sub(
                r'(csrf.token|once)" \w+="[^"]*"|<dcterms.*', "", content_of(answer_to(furnished, role, call))
            )
            for role in ("outsider", "tester", "rival")
            for call in calls
        }

    for published in (False, True):  # Or the pages would differ in how far the checks have come.
        checker.wait_for(open_process(furnished.site, CONSOLE, "P", published=published).design)
    before = answers()
    furnished.add_requests()
    for asked, answer in answers().items():
        assert answer == before[asked], asked


def test_mail_about_a_request_reaches_only_its_parties(site, furnished):
    with running_mail_server() as server:
        server.set_up(site)
        furnished.add_requests()
        tell_newly_waited(site)
        timerless_worker(site).run_once()
    told = {recipient.partition("@")[0] for recipients in server.recipients for recipient in recipients}
    assert told == {"requester", "approver"}
    assert markers_in("".join(f"{mail['subject']} {mail.get_content()}" for mail in server.messages)) == {"request"}


def test_a_message_that_quotes_markup_stays_text_in_the_page(furnished, browse):
    owner, markup = browse("owner"), '<p hx-swap-oob="innerHTML:#main">planted</p>'
    owner.go("/processes/P/people")
    owner.page.evaluate("name => htmx.ajax('POST', '/processes/P/people/add', {values: {name}})", markup)
    assert markup in owner.page.inner_text("#toasts")
    assert "planted" not in owner.page.inner_text("#main")
