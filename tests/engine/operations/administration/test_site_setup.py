import pytest

from engine.operations.access import CONSOLE
from engine.operations.administration import endpoints, site_setup
from engine.operations.administration.site_setup import set_site_address, set_up_mail
from engine.operations.administration.trial_mail import send_test_mail
from engine.operations.errors import Forbidden
from engine.store.database import counters
from engine.store.site.settings import Bucket, Smtp
from tests.accounts import audited, person, refused

pytest_plugins = ["tests.servers"]

# Only ever saved, and never connected to.
SMTP = Smtp(host="127.0.0.1", sender="waypost@example.com", username="waypost", password="the mail password")


def test_a_change_of_settings_raises_the_counter_that_caches_go_by(any_site):
    set_site_address(any_site, CONSOLE, " https://waypost.test/flow/ ")
    assert any_site.settings().request_url(7) == "https://waypost.test/flow/requests/7"
    with any_site.database.read_session() as session:
        assert counters.current(session, "people") == 1


@pytest.mark.parametrize(
    "address",
    [
        "",
        "a.test",
        "javascript:x",
        "https://",
        "https://a b",
        "https://u:p@a.test",
        "http://a:x",
        "http://[",
        "http://a..b",
    ],
)
def test_bad_addresses_are_refused(site, address):
    with refused("address"):
        set_site_address(site, CONSOLE, address)
    with refused("address"):
        endpoints.add_endpoint(site, CONSOLE, "erp", address)


@pytest.mark.parametrize(
    ("about", "value"),
    [("host", "smtp://a.test"), ("port", 0), ("sender", "Waypost"), ("password", "pässword"), ("security", "none")],
)
def test_bad_mail_settings_are_named(site, about, value):
    set_site_address(site, CONSOLE, "https://waypost.test")
    with refused(about):
        set_up_mail(site, CONSOLE, SMTP.model_copy(update={about: value}))


def test_mail_needs_the_sites_address(site):
    with refused(None, "address first"):
        set_up_mail(site, CONSOLE, SMTP)


def test_the_stored_mail_password_goes_to_no_other_server(site):
    set_site_address(site, CONSOLE, "https://waypost.test")
    set_up_mail(site, CONSOLE, SMTP)
    set_up_mail(site, CONSOLE, SMTP.model_copy(update={"password": ""}))
    assert site.settings().smtp == SMTP
    with refused("password"):
        set_up_mail(site, CONSOLE, SMTP.model_copy(update={"password": "", "host": "localhost"}))
    assert SMTP.password not in f"{site.settings()!r} {audited(site)}"


def test_the_test_mail_goes_to_the_admin_or_shows_the_servers_answer(site, mail_server):
    admin = person(site, "root", admin=True)
    mail_server.set_up(site)
    mail_server.refusals.append("550 No such mailbox")
    with refused(None, "550 No such mailbox"):
        send_test_mail(site, admin)
    assert send_test_mail(site, admin) == mail_server.messages[0]["To"] == "root@example.com"


def test_an_endpoint_keeps_its_secret_until_it_is_renewed(site):
    first = endpoints.add_endpoint(site, CONSOLE, "ERP", "https://erp.test/a")
    with refused("name"):
        endpoints.add_endpoint(site, CONSOLE, "erp", "https://erp.test/a")
    endpoints.move_endpoint(site, CONSOLE, "erp", "https://erp.test/b")
    assert site.settings().endpoints == (first.model_copy(update={"address": "https://erp.test/b"}),)
    endpoints.renew_secret(site, CONSOLE, "erp")
    assert site.settings().endpoint("erp").secret != first.secret
    endpoints.remove_endpoint(site, CONSOLE, "erp")
    assert site.settings().endpoints == ()


@pytest.mark.parametrize("text", ["erp.test", "10.1.2.3/8", "10.1"])
def test_the_private_list_takes_only_addresses_and_ranges(site, text):
    with refused("networks"):
        endpoints.allow_private_networks(site, CONSOLE, [text])


@pytest.mark.parametrize(
    ("action", "arguments"),
    [
        (site_setup.open_settings, ()),
        (set_site_address, ("https://a.test",)),
        (set_up_mail, (SMTP,)),
        (site_setup.turn_off_mail, ()),
        (send_test_mail, ()),
        (site_setup.set_upload_cap, (1,)),
        (site_setup.keep_files_on_disk, ()),
        (site_setup.keep_files_in_bucket, (Bucket(name="", access_key="", secret_key=""),)),
        (endpoints.add_endpoint, ("erp", "https://a.test")),
        (endpoints.move_endpoint, ("erp", "https://a.test")),
        (endpoints.renew_secret, ("erp",)),
        (endpoints.remove_endpoint, ("erp",)),
        (endpoints.allow_private_networks, ([],)),
    ],
)
def test_only_site_admins_set_the_site_up(site, action, arguments):
    with pytest.raises(Forbidden):
        action(site, person(site, "kim"), *arguments)
