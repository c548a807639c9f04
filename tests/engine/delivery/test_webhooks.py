from datetime import UTC, datetime, timedelta

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from engine.delivery import webhooks
from engine.delivery.attempts import NotDelivered
from engine.delivery.webhooks import call_endpoint, new_secret
from engine.store.site.settings import Endpoint
from tests.servers import LOOPBACK, running_receiver

pytest_plugins = ["tests.servers"]

SECRET = new_secret()


def call(address, listed=(LOOPBACK,)):
    call_endpoint(
        Endpoint(name="erp", address=address, secret=SECRET), listed, "abc", '{"title": "구매"}', datetime.now(UTC)
    )


@pytest.mark.parametrize(
    ("header", "hours"),
    [("7200", 2), ("Fri, 31 Dec 9999 23:59:59 GMT", 24), ("Sun, 06 Nov 1994 08:49:37 GMT", 0), ("soon", 0), ("²", 0)],
)
def test_a_receiver_may_ask_for_a_wait_of_up_to_a_day(receiver, header, hours):
    receiver.statuses, receiver.headers = [429], {"Retry-After": header}
    with pytest.raises(NotDelivered) as failure:
        call(receiver.address)
    assert failure.value.wait == timedelta(hours=hours)


def test_the_standard_library_of_the_scheme_verifies_a_call(receiver):
    call(f"{receiver.address}/주문?key=a%20b")
    [got] = receiver.calls
    assert Webhook(SECRET).verify(got.body, got.headers) == {"title": "구매"}
    assert (got.path, got.headers["webhook-id"]) == ("/%EC%A3%BC%EB%AC%B8?key=a%20b", "msg_abc")
    with pytest.raises(WebhookVerificationError):
        Webhook(new_secret()).verify(got.body, got.headers)


@pytest.mark.parametrize("listed", [(), ("127.0.0.2",)])
@pytest.mark.parametrize("host", [LOOPBACK, "localhost"])
def test_a_private_address_is_not_reached_unless_listed(receiver, host, listed):
    with pytest.raises(NotDelivered, match="private address") as caught:
        call(f"http://{host}:{receiver.server_port}", listed)
    assert caught.value.final
    assert receiver.calls == []


def test_a_listed_range_covers_a_name_that_leads_into_it(receiver):
    call(f"http://localhost:{receiver.server_port}", ["127.0.0.0/30"])
    assert receiver.calls[0].headers["Host"] == f"localhost:{receiver.server_port}"


@pytest.mark.parametrize(("status", "final"), [(307, False), (404, False), (500, False), (410, True)])
def test_anything_but_success_fails_and_no_redirect_is_followed(receiver, status, final):
    receiver.statuses.append(status)
    with pytest.raises(NotDelivered, match=str(status)) as caught:
        call(receiver.address)
    assert (caught.value.final, len(receiver.calls)) == (final, 1)


@pytest.mark.parametrize("ip", ["10.0.0.1", "100.64.0.1", "100.127.255.254", "fd00::1", "::ffff:10.0.0.1"])
def test_the_ranges_of_carriers_and_private_networks_are_not_public(ip):
    """Only the address is judged: nothing is connected to."""
    assert not webhooks._is_public(ip, 443)


def test_https_needs_a_trusted_certificate(authority):
    with running_receiver(authority.server_context()) as receiver:
        with pytest.raises(NotDelivered, match="not trusted"):
            call(receiver.address)
        authority.trust()
        call(receiver.address)
    assert len(receiver.calls) == 1


@pytest.mark.parametrize("encrypted", [False, True])
def test_a_receiver_that_trickles_meets_the_time_limit(authority, monkeypatch, encrypted):
    monkeypatch.setattr(webhooks, "TIME_LIMIT_SECONDS", 0.3)
    authority.trust()
    with (
        running_receiver(authority.server_context() if encrypted else None) as receiver,
        pytest.raises(NotDelivered, match="did not answer in time"),
    ):
        call(f"{receiver.address}/slow")
