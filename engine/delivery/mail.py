"""Sending mail by SMTP, each to one person."""

import base64
import ipaddress
import smtplib
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from email import policy
from email.header import Header
from email.message import EmailMessage
from email.utils import format_datetime, formataddr, parseaddr
from typing import NamedTuple
from urllib.parse import urlsplit

from engine.definition.addresses import ascii_address, ascii_host
from engine.delivery.access_tokens import access_token, forget_token
from engine.delivery.attempts import NotDelivered, quoted, unreachable
from engine.delivery.mail_refusals import is_final
from engine.delivery.tls import tls_context
from engine.messages import ENGLISH, say, worded
from engine.store.site.settings import Smtp

# For each answer. RFC 5321 asks for this long after the text, since giving up sooner delivers the mail twice.
PATIENCE_SECONDS = 600
GOODBYE_SECONDS = 5
MAX_SUBJECT_LENGTH = 250

_DONE = 250
_LINE_LENGTH = 76  # RFC 2047's limit for a line with an encoded word. The library's default is 78.
_COMMAND_LENGTH = 510  # RFC 5321's limit, less the line's end.
# Seven bits pass through every server. Raw headers go out as we encoded them.
_POLICY = policy.SMTP.clone(cte_type="7bit", refold_source="none")


class Mail(NamedTuple):
    id: str
    written_at: datetime
    to: str
    subject: str
    text: str
    language: str = ENGLISH  # its reader's


class MailConnection:
    """It is made for the first mail, and kept for as long as mails get through and the settings stay the same."""

    def __init__(self, patience: float = PATIENCE_SECONDS) -> None:
        self._patience = patience
        self._client: smtplib.SMTP | None = None
        self._made_for: tuple[Smtp, str] | None = None

    def send(self, smtp: Smtp, site_address: str, mail: Mail) -> None:
        name, address = parseaddr(smtp.sender)
        sender, recipient = ascii_address(address), ascii_address(mail.to)
        message = _compose(mail, name or "Waypost", sender, recipient)  # not a message
        try:
            with _explained(smtp, recipient):
                if self._client and self._made_for == (smtp, site_address) and _still_answers(self._client):
                    # A server that limits the mails of one connection says so in answer to the sender.
                    with suppress(smtplib.SMTPSenderRefused):
                        self._client.sendmail(sender, [recipient], message)
                        return
                self._connect(smtp, site_address).sendmail(sender, [recipient], message)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """A refusal gets a goodbye too. However that goes, the mail's fate is settled."""
        client, self._client = self._client, None
        if client:
            with closing(client), suppress(OSError):
                if client.sock:
                    client.sock.settimeout(GOODBYE_SECONDS)
                    client.quit()

    def _connect(self, smtp: Smtp, site_address: str) -> smtplib.SMTP:
        self.close()
        token = smtp.oauth and access_token(smtp.oauth)
        server, our_name = ascii_host(smtp.host), _greeting_name(urlsplit(site_address).hostname or "localhost")
        client: smtplib.SMTP
        if smtp.security == "tls":  # smtplib's own context verifies nothing.
            client = smtplib.SMTP_SSL(server, smtp.port, our_name, timeout=self._patience, context=tls_context())
        else:
            client = smtplib.SMTP(server, smtp.port, our_name, timeout=self._patience)
        self._client, self._made_for = client, (smtp, site_address)
        if smtp.security == "starttls":
            client.starttls(context=tls_context())
        if token:
            _sign_in_with_token(client, smtp.username, token)
        elif smtp.username:
            client.login(smtp.username, smtp.password)
        return client


def send_mail(smtp: Smtp, site_address: str, mail: Mail, patience: float = PATIENCE_SECONDS) -> None:
    with closing(MailConnection(patience)) as connection:
        connection.send(smtp, site_address, mail)


def _still_answers(client: smtplib.SMTP) -> bool:
    """Asked beforehand, since a connection that is lost in the middle of a mail leaves its fate unknown."""
    try:
        return client.rset()[0] == _DONE
    except OSError:
        return False


@contextmanager
def _explained(smtp: Smtp, recipient: str) -> Iterator[None]:
    try:
        yield
    except smtplib.SMTPRecipientsRefused as error:
        answer, final = _answer(*error.recipients[recipient])
        problem = say("The mail server refused %(address)s: %(answer)s", address=recipient, answer=answer)
        raise NotDelivered(problem, final=final) from None
    except smtplib.SMTPAuthenticationError as error:
        answer, _ = _answer(error.smtp_code, error.smtp_error)
        if smtp.oauth:
            forget_token()
            problem = say(
                "The mail server refused the token for %(name)s: %(answer)s", name=smtp.username, answer=answer
            )
        else:
            problem = say("The mail server refused the user name or password: %(answer)s", answer=answer)
        raise NotDelivered(problem) from None
    except smtplib.SMTPResponseException as error:
        answer, final = _answer(error.smtp_code, error.smtp_error)
        # Refusals before the text is sent come from our settings, which an admin may yet correct.
        final = final and isinstance(error, smtplib.SMTPDataError)
        raise NotDelivered(say("The mail server refused the mail: %(answer)s", answer=answer), final=final) from None
    except smtplib.SMTPNotSupportedError as error:
        problem = say(
            "%(host)s does not offer what the mail settings ask for: %(what)s", host=smtp.host, what=str(error)
        )
        raise NotDelivered(problem) from None
    except smtplib.SMTPServerDisconnected as error:  # smtplib says this of a timeout too.
        raise unreachable(smtp.host, error.__context__ or error) from None
    except OSError as error:
        raise unreachable(smtp.host, error) from None


def _sign_in_with_token(client: smtplib.SMTP, mailbox: str, token: str) -> None:
    client.ehlo_or_helo_if_needed()
    if "XOAUTH2" not in client.esmtp_features.get("auth", "").upper().split():
        raise smtplib.SMTPNotSupportedError(say("signing in by OAuth (XOAUTH2)."))
    proof = f"user={mailbox}\1auth=Bearer {token}\1\1"
    # RFC 4954: what is too long for a command, as Microsoft's tokens are, waits for the server's prompt.
    fits = len(b"AUTH XOAUTH2 " + base64.b64encode(proof.encode())) <= _COMMAND_LENGTH
    # A further prompt is the server's complaint. It wants an empty line, and then refuses.
    answers = iter([proof])
    client.auth("XOAUTH2", lambda challenge=None: next(answers, ""), initial_response_ok=fits)


def _greeting_name(host: str) -> str:
    try:
        return f"[IPv6:{host}]" if ipaddress.ip_address(host).version == 6 else f"[{host}]"
    except ValueError:
        return ascii_host(host)


def _answer(code: int, words: bytes | str) -> tuple[str, bool]:
    """A refusal as it is quoted, and whether it will stand."""
    text = words.decode(errors="replace") if isinstance(words, bytes) else words
    return quoted(f"{code} {text}"), is_final(code, text)


def _compose(mail: Mail, sender_name: str, sender: str, recipient: str) -> bytes:  # not a message
    message = EmailMessage(_POLICY)
    subject = " ".join(worded(mail.subject, mail.language).split())[:MAX_SUBJECT_LENGTH]
    # Assigning a header decodes any =?...?= in it, which would let a title add line breaks and headers of its own.
    is_plain = subject.isascii() and subject.isprintable() and "=?" not in subject
    message.set_raw("Subject", Header(subject, "ascii" if is_plain else "utf-8", _LINE_LENGTH, "Subject").encode())
    if sender_name.isascii():
        message.set_raw("From", formataddr((sender_name, sender)))
    else:  # formataddr makes one encoded word of any length, and RFC 2047 allows 75 characters.
        message.set_raw("From", f"{Header(sender_name, 'utf-8', _LINE_LENGTH, 'From').encode()}\n <{sender}>")
    message.set_raw("To", recipient)
    message.set_raw("Message-ID", f"<{mail.id}@{sender.partition('@')[2]}>")
    message["Date"] = format_datetime(mail.written_at)
    message["Auto-Submitted"] = "auto-generated"  # Keeps out-of-office replies away.
    message.set_content(worded(mail.text, mail.language))
    return message.as_bytes()
