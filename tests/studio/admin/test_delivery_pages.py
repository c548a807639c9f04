"""The Mail, Webhooks, Storage and Deliveries pages, and the banner of a restored site."""

import json

import pytest
from playwright.sync_api import expect

from engine.operations.access import CONSOLE
from engine.operations.administration import backups, endpoints, site_setup
from engine.operations.administration.deliveries import delivery_counts, retry_deliveries
from engine.operations.administration.going_live import is_live, stand_by
from engine.operations.background import worker_for
from engine.operations.people.users import Details, update_user
from engine.store.deliveries import leases
from engine.store.deliveries.outbox import webhook_lane
from tests.accounts import audited
from tests.engine.delivery.test_worker import PROCESS, decided
from tests.live import Live
from tests.servers import running_mail_server
from tests.studio.forms import complaints, html_of, values_of

pytest_plugins = ["tests.servers"]


@pytest.fixture
def admin(signed_in):
    return signed_in("root", admin=True)


def submit(client, form, **typed):
    return client.post(form["action"], data=values_of(form).to_dict() | typed)


def form_to(page, ending):
    return page.select_one(f"form[action$='{ending}']")


def test_a_webhook_that_answers_500_is_sent_now_and_each_try_is_named(site, clock, admin, receiver):
    receiver.set_up(site, "erp")
    receiver.statuses += [500, 502]
    decided(Live(site, PROCESS), "ORDERED")
    for _ in range(2):
        worker_for(site).run_once()
        page = admin.page("/admin/deliveries/pending")
        assert "13 times, over about 5 days" in page.text
        assert form_to(page, "/retry").button.text == "Send now"
        submit(admin, form_to(page, "/retry"))
    worker_for(site).run_once()
    tries = [item.text for item in admin.page("/admin/deliveries/sent").select(".tries li")]
    assert all(said in text for said, text in zip(("500", "502", "got through"), tries, strict=True))
    name = "webhook #1 to erp (request #1)"
    assert audited(site)[:5] == [
        f"Try 3 of {name} got through",
        f"Asked to send {name} now",
        f"Try 2 of {name} failed, and it will be tried again. 127.0.0.1 answered with the status 502.",
        f"Asked to send {name} now",
        f"Try 1 of {name} failed, and it will be tried again. 127.0.0.1 answered with the status 500.",
    ]


def test_what_is_being_sent_is_not_sent_twice(site, admin, receiver):
    receiver.set_up(site, "erp")
    decided(Live(site, PROCESS), "ORDERED")
    with site.database.write_connection() as connection:
        leases.claim(connection, webhook_lane("erp"), site.now())
    page = admin.page("/admin/deliveries/pending")
    assert ("Being sent" in page.text, form_to(page, "/retry")) == (True, None)
    assert retry_deliveries(site, CONSOLE, "pending") == 0


def test_discarding_all_discards_no_more_than_was_shown(site, admin):
    live = Live(site, PROCESS)
    decided(live, "MAILED"), decided(live, "MAILED")
    shown = admin.page("/admin/deliveries/held")
    decided(live, "MAILED")
    again = submit(admin, form_to(shown, "held/discard"))
    assert (again.status_code, delivery_counts(site, CONSOLE)) == (409, {"held": 3})
    submit(admin, form_to(html_of(again), "held/discard"))
    assert delivery_counts(site, CONSOLE) == {}


def test_a_stale_mail_form_says_so_and_then_changes_only_what_was_typed(site, admin, mail_server):
    mail_server.set_up(site)
    page = admin.page("/admin/mail")
    theirs = mail_server.smtp.model_copy(update={"host": "other.test", "port": 465, "security": "tls"})
    site_setup.set_up_mail(site, CONSOLE, theirs)
    assert submit(admin, form_to(page, "/off")).status_code == 409
    again = submit(admin, form_to(page, "/server"), sender="new@example.com")
    assert "Someone changed" in complaints(again) and site.settings().smtp == theirs
    submit(admin, form_to(html_of(again), "/server"))
    assert site.settings().smtp == theirs.model_copy(update={"sender": "new@example.com"})


@pytest.mark.parametrize(
    ("url", "ending", "change", "arguments"),
    [
        ("mail", "/address", site_setup.set_site_address, ["https://other.test"]),
        ("storage", "/cap", site_setup.set_upload_cap, [5_000_000]),
        ("webhooks", "/private", endpoints.allow_private_networks, [["10.0.0.0/8"]]),
        ("webhooks/endpoint?name=erp", "name=erp", endpoints.move_endpoint, ["erp", "https://other.test"]),
    ],
)
def test_no_stale_form_undoes_anothers_change(site, admin, receiver, url, ending, change, arguments):
    receiver.set_up(site, "erp")
    form = form_to(admin.page(f"/admin/{url}"), ending)
    change(site, CONSOLE, *arguments)
    theirs = site.settings()
    again = submit(admin, form)
    assert again.status_code == 409
    assert submit(admin, form_to(html_of(again), ending)).status_code == 303
    assert site.settings() == theirs


def test_a_stale_bucket_form_does_not_send_files_back_to_the_old_bucket(site, admin, s3, bucket):
    site_setup.keep_files_in_bucket(site, CONSOLE, bucket)
    form = form_to(admin.page("/admin/storage"), "/bucket")
    site_setup.keep_files_in_bucket(site, CONSOLE, theirs := s3.new_bucket())
    again = submit(admin, form, region="eu-west-1")
    assert again.status_code == 409
    submit(admin, form_to(html_of(again), "/bucket"))
    assert site.settings().bucket == theirs.model_copy(update={"region": "eu-west-1"})


def test_sending_the_form_twice_makes_one_new_secret(site, admin, receiver):
    first = receiver.set_up(site, "erp")
    form = form_to(admin.page("/admin/webhooks/endpoint?name=erp"), "/renew")
    submit(admin, form)
    [renewed] = site.settings().endpoints
    assert html_of(submit(admin, form)).select_one("#secret")["value"] == renewed.secret
    assert (site.settings().endpoints, renewed.former_secret) == ((renewed,), first.secret)


def test_a_copy_says_so_to_everyone_and_only_an_admin_makes_it_live(site, admin, signed_in):
    stand_by(site, CONSOLE)
    banner = admin.page("/profile").select_one(".site-banner")
    kim = signed_in("kim")
    assert kim.page("/profile").select_one(".site-banner").form is None
    assert (submit(kim, banner.form).status_code, kim.get("/health/worker").status_code) == (403, 503)
    assert "API tokens" in banner.form["data-confirm"]
    submit(admin, banner.form)
    assert is_live(site) and not kim.page("/profile").select(".site-banner")


def test_a_copy_refuses_to_send_now_and_says_why(site, admin, receiver):
    receiver.set_up(site, "erp")
    decided(Live(site, PROCESS), "ORDERED")
    stand_by(site, CONSOLE)
    before = audited(site)
    answer = submit(admin, form_to(admin.page("/admin/deliveries/pending"), "/retry"))
    assert (answer.status_code, audited(site)) == (409, before)
    assert "sends nothing until it is made the live site" in html_of(answer).select_one("#head [role=alert]").text


def test_a_cookie_from_before_a_restore_signs_nobody_in(app, site, admin, tmp_path):
    backups.back_up(site.home, tmp_path / "site.zip")
    assert admin.get("/profile").status_code == 200
    for each in (site, app.extensions["site"]):
        each.database.engine.dispose()
    backups.restore(site.home, tmp_path / "site.zip", replace=True)
    assert admin.get("/profile").location.startswith("/sign-in")


def test_oauth_is_set_up_in_a_browser_and_nothing_typed_is_lost(site, admin, browse, authority, receiver):
    update_user(site, CONSOLE, "root", Details(email="root@example.com", is_admin=True))
    authority.trust()
    receiver.statuses, receiver.bodies = [200], [json.dumps({"access_token": "good"}).encode()]
    root = browse("root")
    root.go("/admin/mail")
    mailbox_help = root.page.get_by_text("address of the mailbox")
    expect(mailbox_help).to_be_hidden()
    root.page.get_by_role("radio", name="OAuth").check()
    expect(mailbox_help).to_be_visible()
    with running_mail_server("starttls", authority.server_context(), ("box@example.com", "")) as server:
        server.tokens.add(("box@example.com", "good"))
        typed = {"Server": "127.0.0.1", "Port": str(server.smtp.port), "User name": "box@example.com"}
        typed |= {"Token address": receiver.address, "Client ID": "app", "Client secret": "hush", "Sent from": "box"}
        for label, text in typed.items():
            root.page.get_by_label(label, exact=True).fill(text)
        root.press("Save the address")
        root.press("Turn mail on")
        expect(root.page.locator("#sender-error")).to_be_visible()
        assert root.accessibility_violations() == []
        root.page.get_by_label("Sent from").fill("box@example.com")
        root.press("Turn mail on")
        expect(root.page.get_by_label("Client secret")).to_have_value("")
        root.press("Send me a test")
        expect(root.page.get_by_role("status")).to_contain_text("accepted a test mail")
    assert (server.recipients, b"client_secret=hush" in receiver.calls[0].body) == ([["root@example.com"]], True)
