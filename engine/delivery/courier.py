"""Delivering the outbox: claim a message, commit, send it, and record how that went."""

import logging
import random
from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import Connection, ScalarSelect, select

from engine.delivery.attempts import NotDelivered
from engine.delivery.mail import Mail, MailConnection
from engine.delivery.webhooks import Gone, call_endpoint
from engine.messages import ENGLISH, joined, known_language, say
from engine.store.database.connections import Database
from engine.store.database.outages import DatabaseUnavailable
from engine.store.deliveries import crowds, leases, tries
from engine.store.deliveries.leases import Claim
from engine.store.deliveries.outbox import Notice, Status
from engine.store.site.liveness import is_live
from engine.store.site.password_links import LIFETIMES, issue_link, link_path
from engine.store.site.settings import SiteSettings, change_endpoint, load_settings
from engine.store.tables.people import Account
from engine.store.tables.requests import RequestRow

# The waits between attempts. RFC 5321 asks that a sender keep trying for four or five days.
BACKOFF: tuple[timedelta, ...] = (timedelta(seconds=10), *(timedelta(minutes=m) for m in (1, 5, 30)))
BACKOFF += tuple(timedelta(hours=hours) for hours in (2, 5, 10, 14, 20, 24, 24, 24))

# What a "waiting" mail says now, or None if nothing that it is about waits for its recipient any more.
Rewording = Callable[[Claim], Notice | None]

_Settling = Callable[[Connection], object]
_WORDED_LATE = ("waiting", "digest")

log = logging.getLogger(__name__)


class _NotSetUp(Exception):
    pass


class _Unwanted(Exception):
    pass


class Courier:
    def __init__(self, database: Database, now: Callable[[], datetime], reword: Rewording) -> None:
        self._database = database
        self._now = now
        self._reword = reword
        self._under_way: set[Claim] = set()

    def due_by_lane(self) -> dict[str, int]:
        with self._database.read_connection() as connection:
            due = leases.due_by_lane(connection, self._now())
            return due if due and is_live(connection) else {}

    def renew_leases(self) -> None:
        """A mail server may take longer than a lease lasts."""
        if claims := self._under_way.copy():
            with self._database.write_connection() as connection:
                leases.renew(connection, claims, self._now())

    def drain(self, lane: str, is_stopping: Callable[[], bool]) -> bool:
        """Until nothing is due, on one connection to the mail server. Whether there was a message to try."""
        with self._database.write_connection() as connection:
            first = turn = self._next(connection, lane, has_connection=False)
        with closing(MailConnection()) as mails:
            while turn:
                claim, settings = turn
                self._under_way.add(claim)
                try:
                    settle = self._attempt(claim, settings, mails)
                    with self._database.batch_connection() as connection:
                        turn = None if is_stopping() else self._next(connection, lane, has_connection=True)
                        if turn:
                            settle(connection)
                    if not turn:
                        mails.close()  # While the claim stands, so that no other sender takes its place too soon.
                        with self._database.write_connection() as connection:
                            settle(connection)
                finally:
                    self._under_way.remove(claim)
        return bool(first)

    def spread(self, is_stopping: Callable[[], bool]) -> None:
        while not is_stopping():
            with self._database.read_connection() as connection:
                if (crowd := crowds.next_crowd(connection, self._now())) is None:
                    return
            with self._database.batch_connection() as connection:
                crowds.spread_some(connection, crowd, self._now())

    def _next(self, connection: Connection, lane: str, has_connection: bool) -> tuple[Claim, SiteSettings] | None:
        claim = is_live(connection) and leases.claim(connection, lane, self._now(), has_connection=has_connection)
        return (claim, load_settings(connection)) if claim else None

    def _attempt(self, claim: Claim, settings: SiteSettings, mails: MailConnection) -> _Settling:
        try:
            if claim.kind == "webhook":
                self._call(claim, settings)
            else:
                self._mail(claim, settings, mails)
        except _Unwanted:
            return lambda connection: leases.drop(connection, claim)
        except _NotSetUp:
            return lambda connection: leases.settle(connection, claim, "held", self._now())
        except NotDelivered as failure:
            return self._failing(claim, failure)
        except DatabaseUnavailable:
            raise  # The lease runs out, and it is tried again.
        except Exception as error:
            log.exception("Message %s could not be sent", claim.id)
            problem = say("Sending broke off with a %(error)s. The log says more.", error=type(error).__name__)
            return self._failing(claim, NotDelivered(problem))
        return partial(self._settle, claim, "sent", None, timedelta())

    def _failing(self, claim: Claim, failure: NotDelivered) -> _Settling:
        problem = str(failure)
        if claim.is_discreet and ("@" in problem or claim.recipient in problem):
            problem = say("Its recipient could not be reached. Their account or address may be at fault.")
        if failure.final or claim.attempts > len(BACKOFF):
            log.warning("Gave up on message %s. It is listed under Admin, Deliveries.", claim.id)
            return partial(self._settle, claim, "failed", problem, timedelta())
        # A little shorter at random, so that what failed together does not come back together.
        wait = BACKOFF[claim.attempts - 1] * random.uniform(0.9, 1)
        return partial(self._settle, claim, "pending", problem, max(wait, failure.wait))

    def _settle(self, claim: Claim, status: Status, error: str | None, wait: timedelta, connection: Connection) -> None:
        if leases.settle(connection, claim, status, self._now() + wait, error):
            tries.record(connection, claim, status, error, self._now())

    def _call(self, claim: Claim, settings: SiteSettings) -> None:
        endpoint = settings.working_endpoint(claim.recipient)
        if endpoint is None:
            raise _NotSetUp
        try:
            call_endpoint(endpoint, settings.private_networks, claim.message_id, claim.body, self._now())
        except Gone:
            with self._database.write_session() as session:
                change_endpoint(session, endpoint, is_gone=True)
            raise

    def _mail(self, claim: Claim, settings: SiteSettings, mails: MailConnection) -> None:
        with self._database.read_session() as session:
            account = session.scalar(select(Account).where(Account.name == _whose_language(claim)))
        if claim.kind == "test":  # The server that was sending it has died, and nobody waits for the answer.
            raise _Unwanted
        if claim.kind in _WORDED_LATE:
            claim = self._as_it_stands(claim, account)
        if settings.smtp is None:
            raise _NotSetUp
        # Someone outside could not open the request, so gets no link to it.
        to, text = (claim.recipient, claim.body) if claim.kind == "outside" else self._to_user(claim, account, settings)
        language = known_language(account.language, account.likely_language) if account else ENGLISH
        mail = Mail(claim.message_id, claim.created_at, to, claim.subject, text, language)
        mails.send(settings.smtp, settings.address, mail)

    def _to_user(self, claim: Claim, account: Account | None, settings: SiteSettings) -> tuple[str, str]:
        if not account or not account.active:
            raise NotDelivered(say("%(name)s is not an active user.", name=claim.recipient), final=True)
        if not account.email:
            raise NotDelivered(say("%(name)s has no email address.", name=claim.recipient), final=True)
        text = self._link_text(claim, account, settings) if claim.kind in LIFETIMES else _with_links(claim, settings)
        return account.email, text

    def _as_it_stands(self, claim: Claim, account: Account | None) -> Claim:
        is_reached = account and account.active and account.email
        is_wanted = is_reached and account and (account.wants_waiting_mail or claim.kind == "digest")
        notice = self._reword(claim) if is_wanted else None
        if notice is None:
            raise _Unwanted
        return claim._replace(subject=notice.subject, body=notice.text)

    def _link_text(self, claim: Claim, account: Account, settings: SiteSettings) -> str:
        with self._database.write_connection() as connection:
            token = issue_link(connection, account.id, claim.kind, self._now())
        paragraphs = (
            say("You have been given an account on Waypost.")
            if claim.kind == "invitation"
            else say("Someone asked to reset your password on Waypost. If you did not expect this, ignore this mail."),
            say("Your user name is %(name)s. Choose a password here:", name=account.name),
            settings.address + link_path(token),
            say("The link works once, within %(time)s.", time=LIFETIMES[claim.kind].in_words),
        )
        return joined("\n\n", paragraphs)


def _whose_language(claim: Claim) -> str | ScalarSelect[str]:
    """Its recipient's, or for someone outside the site the requester's."""
    if claim.kind == "outside":
        return select(RequestRow.requester).filter_by(id=claim.request_id).scalar_subquery()
    return claim.recipient


def _with_links(claim: Claim, settings: SiteSettings) -> str:
    url = settings.request_url(claim.request_id) if claim.request_id else ""
    paragraphs = [claim.body, "" if url in claim.body else url]
    if claim.kind in _WORDED_LATE:
        paragraphs.append(say("You can turn these mails off at %(address)s", address=f"{settings.address}/profile"))
    return joined("\n\n", paragraphs)
