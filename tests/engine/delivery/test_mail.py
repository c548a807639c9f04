import socket
from contextlib import closing
from datetime import UTC, datetime
from email import message_from_bytes
from email.header import decode_header, make_header

import pytest

from engine.delivery.attempts import NotDelivered
from engine.delivery.mail import Mail, MailConnection, send_mail
from tests.servers import SITE_ADDRESS, refusing_port, running_mail_server

pytest_plugins = ["tests.servers"]

MAIL = Mail("abc123", datetime(2024, 1, 8, 9, tzinfo=UTC), "kim@example.com", "Hello", "Text")
LOGIN = ("waypost", "the mail password")


def send(server, mail=MAIL, **settings):
    send_mail(server.smtp.model_copy(update=settings), SITE_ADDRESS, mail)


@pytest.mark.parametrize(
    "subject",
    [
        "Plain",
        "구매 요청이 기다립니다: " * 9 + "Café",
        "word " * 40 + "end",
        "x" * 240,
        "=?utf-8?q?a=0D=0ABcc:_lee@example.com?=",
        "One\r\nBcc: lee@example.com",
    ],
)
def test_any_subject_and_text_arrive_as_written_in_seven_bits(mail_server, subject):
    text = f"承認してください\n.\n{'long ' * 400}"
    send(mail_server, MAIL._replace(subject=subject, text=text), sender="결재 <waypost@example.com>")
    [message], [raw] = mail_server.messages, mail_server.raw
    assert message["Subject"].strip() == " ".join(subject.split())
    assert message.get_content().splitlines() == text.splitlines()
    assert (message["From"], message["Message-ID"]) == ("결재 <waypost@example.com>", "<abc123@example.com>")
    assert message["Bcc"] is None
    assert mail_server.recipients == [["kim@example.com"]]
    assert raw.isascii()
    assert b"\n" not in raw.replace(b"\r\n", b"")


@pytest.mark.parametrize("security", ["starttls", "tls"])
def test_encrypted_mail_needs_a_trusted_certificate_and_the_right_password(authority, security):
    with running_mail_server(security, authority.server_context(), LOGIN) as server:
        with pytest.raises(NotDelivered, match=r"certificate .* not trusted"):
            send(server)
        authority.trust()
        with pytest.raises(NotDelivered, match="user name or password"):
            send(server, password="wrong")
        send(server)
    assert len(server.messages) == 1


def test_a_certificate_for_another_name_is_refused(authority):
    authority.trust()
    with (
        running_mail_server("starttls", authority.server_context("other.test")) as server,
        pytest.raises(NotDelivered, match="mismatch"),
    ):
        send(server)


def test_a_server_without_starttls_gets_nothing_in_the_clear(mail_server):
    with pytest.raises(NotDelivered, match="STARTTLS"):
        send(mail_server, security="starttls")
    assert mail_server.messages == []


def test_a_server_that_is_down_is_named(mail_server):
    with refusing_port() as port, pytest.raises(NotDelivered, match=r"127\.0\.0\.1 failed: Connection refused"):
        send(mail_server, port=port)


def test_a_long_sender_name_is_split_into_encoded_words(mail_server):
    name = "구매 결재 " * 9 + "시스템"
    smtp = mail_server.smtp.model_copy(update={"sender": f"{name} <waypost@example.com>"})
    send_mail(smtp, "https://waypost.test", Mail("id", datetime.now(UTC), "kim@example.com", "Hello", "Text"))
    [raw] = mail_server.raw
    assert max(map(len, raw.splitlines())) <= 76
    assert str(make_header(decode_header(message_from_bytes(raw)["From"]))) == smtp.sender


PASSING = [
    "451 Later",
    "552 Full",
    "530 5.7.0 Authentication required",
    "550 5.4.5 Daily user sending limit exceeded.",
    "550-5.4.5 Not today.\r\n550 5.4.5 See the help pages.",
    "550 5.7.1 Daily SMTP relay limit exceeded for user.",
    "550 5.2.1 This user is receiving mail at a rate that prevents delivery.",
    "554 5.2.0 STOREDRV.Submission.Exception:SubmissionQuotaExceededException",
    "554 5.2.2 mailbox full",
    "550 5.7.233 Not today",
    "550 This domain has sent its 100 mails per hour",
]
STANDING = [
    "550 No such user",
    "550 5.1.1 <quota@example.com> does not exist",
    "550 5.2.1 This account is disabled",
    "552 5.3.4 Over the limit",
    "552 Message size exceeds the limit",
    "554 5.7.1 Refused as spam",
]


@pytest.mark.parametrize("stage", ["refusals", "text_refusals"])
def test_a_limit_that_will_pass_is_not_final_whatever_its_code(mail_server, stage):
    for answer in PASSING + STANDING:
        getattr(mail_server, stage).append(answer)
        with pytest.raises(NotDelivered, match=answer[:3]) as failure:
            send(mail_server)
        assert failure.value.final == (answer in STANDING), answer
    assert mail_server.goodbyes == len(PASSING + STANDING)


def test_a_server_that_falls_silent_is_given_up_on(mail_server):
    mail_server.pause = 0.3
    with pytest.raises(NotDelivered, match="did not answer in time"):
        send_mail(mail_server.smtp, SITE_ADDRESS, MAIL, patience=mail_server.pause / 3)


@pytest.mark.parametrize(
    ("written", "sent"), [("straße.example", "xn--strae-oqa.example"), ("例え.TEST", "xn--r8jz45g.test")]
)
def test_a_domain_in_another_script_stays_the_same_domain(mail_server, written, sent):
    send(mail_server, MAIL._replace(to=f"kim@{written}"))
    assert mail_server.recipients == [[f"kim@{sent}"]]


@pytest.mark.parametrize(("mishap", "goodbyes"), [(None, 1), ("hung up", 1), ("limit", 2)])
def test_a_connection_is_kept_and_one_that_the_server_is_done_with_is_replaced(mail_server, mishap, goodbyes):
    with closing(MailConnection()) as connection:
        connection.send(mail_server.smtp, SITE_ADDRESS, MAIL)
        if mishap == "hung up":
            connection._client.sock.shutdown(socket.SHUT_RDWR)
        elif mishap:
            mail_server.sender_refusals.append("451 Too many mails in one session")
        connection.send(mail_server.smtp, SITE_ADDRESS, MAIL)
    assert (len(mail_server.messages), mail_server.goodbyes) == (2, goodbyes)
