import io

import pytest
from bs4 import BeautifulSoup

from engine.operations.access import CONSOLE
from engine.operations.administration.deliveries import delivery_counts
from engine.operations.background import worker_for
from engine.operations.people.people_file.importing import import_people
from engine.operations.people.users import Details, open_user, update_user
from tests.accounts import audited, person, statements
from tests.engine.delivery.test_worker import PROCESS, decided
from tests.live import Live

pytest_plugins = ["tests.servers"]


@pytest.fixture
def admin(signed_in):
    return signed_in("root", admin=True)


def html(response, status=200):
    assert response.status_code == status, response.text
    return BeautifulSoup(response.text, "html.parser")


def test_every_admin_route_refuses_users_and_visitors(app, site, signed_in, visitor):
    designer, stranger = signed_in("kim", designer=True), visitor()
    before, urls = audited(site), app.url_map.bind("localhost")
    rules = [rule for rule in app.url_map.iter_rules() if rule.endpoint.startswith("admin.")]
    assert len(rules) > 20
    for rule in rules:
        values = {"status": "held", "number": 1}
        for method in rule.methods & {"GET", "POST"}:
            url = urls.build(rule.endpoint, {name: values[name] for name in rule.arguments & {*values}}, method)
            assert getattr(designer, method.lower())(url, data={"name": "kim"}).status_code == 403, url
            assert getattr(stranger, method.lower())(url).location.startswith("/sign-in"), url
    assert audited(site) == before
    assert "/admin" not in str(designer.page("/profile").select("nav"))


def test_an_invited_person_follows_the_link_and_is_signed_in(site, admin, visitor):
    typed = {"name": "kim", "display_name": "<b>김</b>", "email": "kim@", "manager": "root", "is_designer": "y"}
    again = html(admin.post("/admin/invite", data=typed), 422)
    assert again.select_one("#email-error") and again.select_one("#display_name")["value"] == "<b>김</b>"
    link = html(admin.post("/admin/invite", data=typed | {"email": ""})).select_one("#secret")["value"]
    kim = visitor()
    assert kim.post(link, data={"password": "a new password"}).status_code == 303
    assert "Signed in as kim" in kim.page("/profile").text
    assert visitor().get(link).status_code == 404
    assert "<b>김</b>" in admin.page("/admin/users?q=kim").select_one("tbody").text


def test_an_admin_changes_deactivates_and_resets_a_user(site, admin, signed_in):
    kim = signed_in("kim")
    update_user(site, CONSOLE, "kim", Details("Kim", manager="root", is_designer=True))
    assert admin.page("/admin/user?name=kim").select_one("[name=is_designer]").has_attr("checked")
    assert admin.post("/admin/user?name=kim", data={"display_name": "K"}).status_code == 303
    assert open_user(site, CONSOLE, "kim").details == Details("K")
    assert "Password reset for kim" in html(admin.post("/admin/user/link", data={"name": "kim"})).text
    admin.post("/admin/user/deactivate", data={"name": "kim"})
    assert kim.get("/profile").status_code == 303
    admin.post("/admin/user/reactivate", data={"name": "kim"})
    assert open_user(site, CONSOLE, "kim").active
    assert "last site admin" in html(admin.post("/admin/user?name=root", data={"email": ""}), 422).text
    assert admin.get("/admin/user?name=nobody").status_code == 404


def test_a_table_is_previewed_and_then_imported(site, admin):
    def preview(content):
        return admin.post("/admin/people-file", data={"file": (io.BytesIO(content), "people.csv")})

    assert "Row 2" in html(preview(b"name,manager\nkim,nobody"), 422).text
    form = html(preview("name,full name\nkim,김민지".encode())).select_one("form[action$=import]")
    assert "kim" not in admin.page("/admin/users").text
    admin.post(form["action"], data={field["name"]: field["value"] for field in form.select("[type=hidden]")})
    assert open_user(site, CONSOLE, "kim").details.display_name == "김민지"


@pytest.mark.parametrize("url", ["/admin/users", "/admin/audit"])
def test_a_long_list_is_paged_and_takes_no_more_queries(app, site, admin, url):
    def queries():
        with statements(app.extensions["site"]) as seen:
            admin.page(url)
        return len(seen)

    few = queries()
    import_people(site, CONSOLE, b"name,manager\n" + b"".join(b"u%d,root\n" % n for n in range(120)), "people.csv")
    assert queries() == few
    assert "3 of 3" in admin.page(f"{url}?page=3").text


def test_mail_is_set_up_tested_and_turned_off(site, admin, mail_server):
    update_user(site, CONSOLE, "root", Details(email="root@example.com", is_admin=True))
    server = mail_server.smtp.model_dump()
    assert "address first" in html(admin.post("/admin/mail/server", data=server), 422).text
    admin.post("/admin/mail/address", data={"address": "https://waypost.test"})
    admin.post("/admin/mail/server", data=server | {"security": "starttls", "username": "me", "password": "hush-hush"})
    assert "hush-hush" not in str(admin.page("/admin/mail"))
    assert "The test failed" in html(admin.post("/admin/mail/test"), 422).text
    admin.post("/admin/mail/server", data=server)
    admin.post("/admin/mail/test")
    assert mail_server.recipients == [["root@example.com"]]
    admin.post("/admin/mail/off")
    assert site.settings().smtp is None


def test_a_webhook_that_failed_is_retried_once_its_address_is_listed(site, admin, receiver):
    added = admin.post("/admin/webhooks/add", data={"name": "erp", "address": receiver.address})
    assert admin.page(added.location).select_one("#secret")["value"] == site.settings().endpoints[0].secret
    decided(Live(site, PROCESS), "ORDERED")
    worker_for(site).run_once()
    failures = admin.page("/admin/deliveries")
    assert "is a private address" in failures.text
    assert admin.post("/admin/webhooks/private", data={"networks": "everything"}).status_code == 422
    admin.post("/admin/webhooks/private", data={"networks": "127.0.0.1\r\n"})
    admin.post(failures.select_one("form[action$=retry]")["action"])
    assert "Request #1" in admin.page("/admin/deliveries/pending").text
    worker_for(site).run_once()
    assert len(receiver.calls) == len(admin.page("/admin/deliveries/sent").select("tbody tr")) == 1


def test_an_endpoint_is_moved_renewed_and_removed(site, admin, receiver):
    before = receiver.set_up(site, "erp")
    admin.post("/admin/webhooks/endpoint?name=erp", data={"address": f"{receiver.address}/new"})
    admin.post("/admin/webhooks/endpoint/renew", data={"name": "erp"})
    [after] = site.settings().endpoints
    assert after.address.endswith("/new") and after.secret != before.secret
    admin.post("/admin/webhooks/endpoint/remove", data={"name": "erp"})
    assert site.settings().endpoints == ()


def test_held_mail_is_shown_and_can_be_discarded(site, admin):
    decided(Live(site, PROCESS), "MAILED")
    assert "1 held" in admin.page("/admin/users").text
    assert "Nothing was queued" in admin.post("/admin/deliveries/held/retry", follow_redirects=True).text
    admin.post("/admin/deliveries/held/discard")
    assert delivery_counts(site, CONSOLE) == {}


def test_storage_is_set(site, admin, bucket):
    assert admin.post("/admin/storage/cap", data={"megabytes": "1000"}).status_code == 422
    admin.post("/admin/storage/cap", data={"megabytes": "5"})
    admin.post("/admin/storage/bucket", data=bucket.model_dump())
    assert (site.settings().upload_cap, site.settings().new_files_in) == (5_000_000, "s3")
    assert bucket.secret_key not in str(admin.page("/admin/storage"))
    admin.post("/admin/storage/disk")
    assert site.settings().new_files_in == "disk"


def test_only_admins_are_told_that_no_worker_runs(site, admin, signed_in):
    assert "No worker is running" in admin.page("/admin/mail").text
    assert "No worker" in admin.page("/profile").text
    assert "No worker" not in signed_in("kim").page("/profile").text
    with worker_for(site):
        assert "No worker" not in admin.page("/admin/mail").text


def test_a_manager_is_picked_and_cleared_in_a_browser(site, admin, browse):
    person(site, "kim"), person(site, "lee")
    root = browse("root")
    root.go("/admin/user?name=kim")
    root.pick(root.page.locator("select[name=manager]"), "lee")
    assert root.accessibility_violations() == []
    root.press("Save")
    assert open_user(site, CONSOLE, "kim").details.manager == "lee"
    root.press("kim", role="link")
    root.page.get_by_role("combobox", name="Manager").focus()
    root.page.keyboard.press("Backspace")
    root.page.keyboard.press("Escape")
    root.press("Save")
    assert open_user(site, CONSOLE, "kim").details.manager == ""
