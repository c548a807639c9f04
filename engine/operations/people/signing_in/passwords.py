"""Signing in with a password, and changing one."""

from datetime import datetime, timedelta
from functools import cache

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session
from werkzeug.security import check_password_hash, generate_password_hash

from engine.definition.keys import MAX_KEY_LENGTH, fold
from engine.messages import say
from engine.operations.access import Actor, audit
from engine.operations.errors import Invalid, Throttled
from engine.operations.inputs import storable
from engine.operations.people.accounts import account_named, hash_password, own_account
from engine.operations.people.signing_in.sessions import end_access
from engine.operations.site import Site
from engine.store.tables.people import Account, SignInAttempt

THROTTLE_WINDOW = timedelta(minutes=10)
MAX_FAILURES_PER_NAME = 10
MAX_FAILURES_PER_ADDRESS = 100
_ATTEMPTS_LOCK = 0x57AB


@cache
def _decoy_hash() -> str:
    """Checked for unknown names, so that they take as long to refuse as known ones."""
    return generate_password_hash("")


def within_limits(session: Session, now: datetime, name: str, address: str, per_name: int, per_address: int) -> bool:
    """Counts one more attempt, unless either has had its share."""
    if session.get_bind().dialect.name == "postgresql":  # Or attempts made at once would not see each other.
        session.execute(select(func.pg_advisory_xact_lock(_ATTEMPTS_LOCK)))
    session.execute(delete(SignInAttempt).where(SignInAttempt.at < now - THROTTLE_WINDOW))
    count = select(func.count()).select_from(SignInAttempt)
    by_name = session.scalars(count.filter_by(folded_name=fold(name))).one()
    by_address = session.scalars(count.filter_by(address=address)).one()
    if by_name >= per_name or by_address >= per_address:
        return False
    session.add(SignInAttempt(folded_name=fold(name), address=address, at=now))
    return True


def sign_in(site: Site, name: str, password: str, address: str) -> Actor:
    name = storable(name, MAX_KEY_LENGTH)
    # The attempt counts before the password is checked, so that parallel guesses cannot outrun the count.
    with site.database.write_session() as session:
        if not within_limits(session, site.now(), name, address, MAX_FAILURES_PER_NAME, MAX_FAILURES_PER_ADDRESS):
            raise Throttled(say("There have been too many wrong passwords. Try again in ten minutes."))
        account = account_named(session, name)
        password_hash = account.password_hash if account and account.active else None
        actor = account and Actor.of(account)
    if not check_password_hash(password_hash or _decoy_hash(), password) or not password_hash or not actor:
        raise Invalid(say("The name or the password is wrong."))
    with site.database.write_session() as session:
        session.execute(delete(SignInAttempt).filter_by(folded_name=fold(name)))
    return actor


def confirm_password(site: Site, actor: Actor, current: str, address: str) -> None:
    try:
        sign_in(site, actor.name, current, address)
    except Invalid:
        raise Invalid(say("This is not your current password."), "current") from None


def store_password(session: Session, account: Account, password_hash: str, *, keep_tokens: bool = False) -> None:
    """Ends all that the old password may have given someone, and lifts the throttle."""
    account.password_hash = password_hash
    end_access(session, account, keep_tokens=keep_tokens)
    session.execute(delete(SignInAttempt).filter_by(folded_name=account.folded_name))


def change_password(
    site: Site, actor: Actor, current: str, new: str, address: str, *, keep_tokens: bool = False
) -> Actor:
    """Ends every session. The caller signs the returned actor in again."""
    confirm_password(site, actor, current, address)
    password_hash = hash_password(new)
    with site.database.write_session() as session:
        account = own_account(session, actor)
        store_password(session, account, password_hash, keep_tokens=keep_tokens)
        audit(session, actor, say("Changed their password"))
        return Actor.of(account)
