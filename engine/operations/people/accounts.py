"""Creating and finding accounts."""

from collections.abc import Iterable
from itertools import islice

from sqlalchemy import Text, delete, select
from sqlalchemy.orm import Session
from werkzeug.security import generate_password_hash

from engine.definition.keys import fold, is_person_name
from engine.definition.spec.settings import check_person_name
from engine.messages import readers_language, say, say_number
from engine.operations.access import Actor, audit, require_site_admin
from engine.operations.errors import Forbidden, Invalid, NotFound
from engine.operations.inputs import checked_line, checking, storable
from engine.operations.matching import rows_matching
from engine.operations.site import Site
from engine.store.database import counters
from engine.store.database.parameters import listed
from engine.store.tables.drafts import ProcessRow
from engine.store.tables.people import Account, ProcessRole
from engine.store.tables.site import SiteSetting

MIN_PASSWORD_LENGTH = 8
MAX_PASSWORD_LENGTH = 1_000
SETUP_TOKEN = "setup_token"


def hash_password(password: str) -> str:
    """Slow on purpose, so call it outside any transaction."""
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        limits = {"least": MIN_PASSWORD_LENGTH, "most": say_number(MAX_PASSWORD_LENGTH)}
        raise Invalid(say("A password has %(least)s to %(most)s characters.", **limits), "password")
    return generate_password_hash(password)


def account_named(session: Session, name: str) -> Account | None:
    return session.scalar(select(Account).filter_by(folded_name=fold(name))) if is_person_name(name) else None


def existing_account(session: Session, name: str, about: str | None = None) -> Account:
    """`about` is the input in which the name was typed, if it was."""
    account = account_named(session, name)
    if account is None:
        raise no_such_user(name, about)
    return account


def no_such_user(name: str, about: str | None) -> Invalid | NotFound:
    return (Invalid if about else NotFound)(say("There is no user called %(name)s.", name=name[:60]), about)


def accounts_named(session: Session, names: Iterable[str], about: str) -> list[Account]:
    """In one statement, however many."""
    wanted = {fold(name): name for name in names}
    among = listed(session.connection(), [fold(name) for name in wanted.values() if is_person_name(name)], Text)
    found = {each.folded_name: each for each in session.scalars(select(Account).where(Account.folded_name.in_(among)))}
    for folded in (folded for folded in wanted if folded not in found):
        raise no_such_user(wanted[folded], about)
    return [found[folded] for folded in wanted]


def active_account(session: Session, name: str, about: str | None = None) -> Account:
    return require_active(existing_account(session, name, about), about)


def require_active(account: Account, about: str | None) -> Account:
    if not account.active:
        raise Invalid(say("%(name)s is deactivated. A site admin can reactivate them.", name=account.name), about)
    return account


def own_account(session: Session, actor: Actor) -> Account:
    if actor.id is None:
        raise Forbidden(say("The command line has no account of its own."))
    return session.get_one(Account, actor.id)


def add_user(
    site: Site,
    actor: Actor,
    name: str,
    password: str,
    *,
    display_name: str = "",
    admin: bool = False,
    designer: bool = False,
) -> Actor:
    require_site_admin(actor)
    columns = {"password_hash": hash_password(password), "is_admin": admin, "is_designer": designer}
    with site.database.write_session() as session:
        return Actor.of(create_account(session, actor, name, display_name, **columns))


def create_account(session: Session, actor: Actor | None, name: str, display_name: str, **columns: object) -> Account:
    """With no `actor`, the account is its owner's own doing."""
    with checking("name"):
        check_person_name(name)
    display_name = checked_line(display_name, "display_name")
    counters.advance(session, "people")
    if account_named(session, name):
        raise Invalid(say("There is a user called %(name)s already.", name=name), "name")
    account = Account(name=name, folded_name=fold(name), display_name=display_name, **columns)
    account.likely_language = readers_language.get()
    is_first_admin = account.is_admin and not has_admin(session)
    session.add(account)
    session.flush()
    if is_first_admin:
        session.execute(delete(SiteSetting).filter_by(name=SETUP_TOKEN))
        for process_id in session.scalars(select(ProcessRow.id)).all():
            session.add(ProcessRole(process_id=process_id, user_id=account.id, role="admin"))
    if account.is_admin:
        summary = say("Added the site admin %(name)s", name=name)
    else:
        designer = say("Added the designer %(name)s", name=name)
        summary = designer if account.is_designer else say("Added the user %(name)s", name=name)
    audit(session, actor or Actor.of(account), summary)
    return account


def has_admin(session: Session) -> bool:
    return session.scalar(select(Account.id).filter_by(is_admin=True).limit(1)) is not None


def search_users(site: Site, text: str, limit: int = 20) -> list[Actor]:
    """Active users by part of their name. Any signed-in user may ask, to fill in a person."""
    names = select(Account.id, Account.name, Account.display_name).where(Account.active)
    exact_first = (Account.folded_name != fold(storable(text)), Account.folded_name)
    with site.database.read_session() as session:
        ids = [row.id for row in islice(rows_matching(session, names.order_by(*exact_first), text), limit)]
        found = select(Account).where(Account.id.in_(ids)).order_by(*exact_first)
        return [Actor.of(account) for account in session.scalars(found)]
