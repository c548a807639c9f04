"""A box that offers matches as you type, for one value or several."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from flask import url_for
from wtforms import Field

from engine.messages import say
from engine.operations.access import Actor
from engine.operations.people.accounts import search_users
from studio.context import site

# What the browser puts before a typed name that matches nothing on offer.
NEW = "new:"


class Offer(NamedTuple):
    value: str
    label: str
    group: str = ""
    alias: str = ""  # another name that finds it, shown in place of the group
    about: str = ""  # for a target, the sort of thing that it refers to


def user_offer(user: Actor, prefix: str = "") -> Offer:
    alias = "" if user.name == user.display_name else user.name
    return Offer(prefix + user.name, user.display_name, say("user") if prefix else "", alias)


class Picker(Field):
    """`data` is a list whether it takes one value or `many`. What is chosen is checked by whoever uses it."""

    kind = "picker"
    data: list[str]

    def __init__(
        self,
        label: str = "",
        *,
        many: bool = False,
        creates: str = "",
        placeholder: str = "",
        url: str = "",
        **more: Any,
    ) -> None:
        """`creates` names what a typed name becomes. `url` answers `?q=` with further offers as JSON."""
        super().__init__(label, **more)
        self.many, self.creates, self.placeholder, self.url = many, creates, placeholder, url
        self.offers: list[Offer] = []

    def process_data(self, value: Any) -> None:
        self.data = [] if value is None else [value] if isinstance(value, str) else list(map(str, value))

    def process_formdata(self, valuelist: list[Any]) -> None:
        self.data = [value for value in dict.fromkeys(valuelist) if value]

    @property
    def one(self) -> str | None:
        return self.data[0] if self.data else None

    def shown(self) -> list[tuple[Offer, bool]]:
        """What is chosen, in its order, and then the rest."""
        return with_chosen_first(self.offers, self.data)


class UserPicker(Picker):
    """It offers the site's active users."""

    def __init__(self, label: str = "", **more: Any) -> None:
        super().__init__(label, url=url_for("people.search"), **more)

    def shown(self) -> list[tuple[Offer, bool]]:
        """Whoever is chosen goes by their full name, as when they were offered."""
        found = search_users(site(), self.one, 1) if self.one else []
        named = (user_offer(user) for user in found if user.name == self.one)
        return with_chosen_first((*self.offers, *named), self.data)


def with_chosen_first(offers: Iterable[Offer], chosen: list[str]) -> list[tuple[Offer, bool]]:
    by_value = {offer.value: offer for offer in offers}
    first = [(by_value.pop(value, Offer(value, value.removeprefix(NEW))), True) for value in chosen]
    return first + [(offer, False) for offer in by_value.values()]
