"""Accounts, and their places in processes. These live outside drafts: no undo or import touches them."""

from datetime import datetime

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from engine.store.tables.base import FRESH_IDS, Base


class Account(Base):
    """Deactivated, never deleted. The name never changes, because histories hold it."""

    __tablename__ = "account"
    __table_args__ = (UniqueConstraint("issuer", "subject"), FRESH_IDS)
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    folded_name: Mapped[str] = mapped_column(unique=True)
    display_name: Mapped[str] = mapped_column(default="")
    email: Mapped[str] = mapped_column(default="")
    password_hash: Mapped[str | None]
    # Who they are to a sign-on provider.
    issuer: Mapped[str | None]
    subject: Mapped[str | None]
    is_admin: Mapped[bool] = mapped_column(default=False)
    is_designer: Mapped[bool] = mapped_column(default=False)
    active: Mapped[bool] = mapped_column(default=True)
    manager_id: Mapped[int | None] = mapped_column(ForeignKey("account.id"))
    # Part of every session's identity, so raising it ends them all.
    session_epoch: Mapped[int] = mapped_column(default=0)
    wants_waiting_mail: Mapped[bool] = mapped_column(default=True)
    # The time zone of their morning mail, if they want one, and when the next is due.
    digest_zone: Mapped[str | None]
    digest_due: Mapped[datetime | None] = mapped_column(index=True)
    # The one that they chose, if any. Without one, mail is in what their browser last asked for, or their inviter's.
    language: Mapped[str | None]
    likely_language: Mapped[str | None]
    # Why their last sign-on did not tell their groups: missing or overage.
    groups_unread: Mapped[str | None]


class BrowserSession(Base):
    """A cookie is good only while its row is here, so signing out ends its copies too."""

    __tablename__ = "browser_session"
    token_hash: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("account.id"), index=True)
    epoch: Mapped[int]
    began_at: Mapped[datetime]


class PasswordLink(Base):
    """A one-time link that sets a password: an invitation, or a reset."""

    __tablename__ = "password_link"
    token_hash: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("account.id"), index=True)
    expires_at: Mapped[datetime]
    shown_to: Mapped[str | None]  # The admin who made it, and so could have used it.


class ApiToken(Base):
    __tablename__ = "api_token"
    __table_args__ = FRESH_IDS
    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("account.id"), index=True)
    label: Mapped[str]
    token_hash: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime]


class ProcessRole(Base):
    """`role` is admin or tester."""

    __tablename__ = "process_role"
    process_id: Mapped[int] = mapped_column(ForeignKey("process.id"), primary_key=True)
    role: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("account.id"), primary_key=True, index=True)


class Member(Base):
    """`folded_group` is a group's key, or one of its cells as `engine.definition.targets.cells` spells them."""

    __tablename__ = "member"
    process_id: Mapped[int] = mapped_column(ForeignKey("process.id"), primary_key=True)
    folded_group: Mapped[str] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("account.id"), primary_key=True, index=True)
    by_claim: Mapped[bool] = mapped_column(default=False)  # Sign-on removes only those whom it added.


class Team(Base):
    __tablename__ = "team"
    __table_args__ = FRESH_IDS
    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    folded_name: Mapped[str] = mapped_column(unique=True)


class TeamMember(Base):
    __tablename__ = "team_member"
    team_id: Mapped[int] = mapped_column(ForeignKey("team.id"), primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("account.id"), primary_key=True, index=True)
    by_claim: Mapped[bool] = mapped_column(default=False)


class GroupTeam(Base):
    """As `Member`, for a whole team."""

    __tablename__ = "group_team"
    process_id: Mapped[int] = mapped_column(ForeignKey("process.id"), primary_key=True)
    folded_group: Mapped[str] = mapped_column(primary_key=True)
    team_id: Mapped[int] = mapped_column(ForeignKey("team.id"), primary_key=True, index=True)


class SignInAttempt(Base):
    """Kept in the database so that every web process throttles by the same count."""

    __tablename__ = "sign_in_attempt"
    __table_args__ = (Index(None, "folded_name", "at"), Index(None, "address", "at"), Index(None, "at"))
    id: Mapped[int] = mapped_column(primary_key=True)
    folded_name: Mapped[str]
    address: Mapped[str]
    at: Mapped[datetime]
