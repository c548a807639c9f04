"""A picker of the process's own parts, which can make one from a typed name."""

from itertools import islice
from typing import Any

from engine.definition.addresses import is_address
from engine.definition.editing.workbench import Workbench, as_edit_error
from engine.definition.keys import fold
from engine.definition.paths import TOP
from engine.definition.spec.settings import MAX_LABEL_LENGTH, check_text
from engine.definition.targets import Group, as_target
from engine.messages import say, worded
from engine.operations.people.members import find_user
from studio.context import site
from studio.editor.forms.offers import TARGET_SOURCES, Offers
from studio.inputs.picker import NEW, Offer, Picker, user_offer


def chosen_name(value: str, about: str) -> str:
    with as_edit_error(about):
        return check_text(value.removeprefix(NEW).strip(), MAX_LABEL_LENGTH)


class Reference(Picker):
    """Picks among the process's own parts. A typed name becomes a new one, where it `creates`."""

    def __init__(self, label: str = "", source: str = "", **more: Any) -> None:
        super().__init__(label, **more)
        self.source = source
        self.names_people = source in TARGET_SOURCES
        self.level = TOP  # in which it creates states
        self.is_only_searched = False  # whether all offers are fetched as someone types
        self.suggested_kind: str | None = None  # for a next state that it creates

    def fill(self, offers: Offers) -> None:
        known, self.level = offers.of(self.source), offers.level
        if any(value.startswith(NEW) for value in self.data):
            # A name can be typed in full before its match has been fetched.
            named = {fold(NEW + worded(offer.label)): offer.value for offer in reversed(known.values())}
            self.data = [value if fold(value) in known else named.get(fold(value), value) for value in self.data]
        self.data = [known[fold(value)].value if fold(value) in known else value for value in self.data]
        chosen = (known.get(fold(value)) or self._stray(value) for value in self.data)
        at_once = 0 if self.is_only_searched else offers.at_once(self.source)
        self.offers = [*islice(known.values(), at_once), *chosen]
        if len(known) > at_once or self.names_people:
            self.url = offers.url(self.source)

    def _stray(self, value: str) -> Offer:
        if value.startswith(NEW) or (self.creates == "address" and is_address(value)):
            return Offer(value, value.removeprefix(NEW))
        if (target := as_target(value)) and target.user:
            user = find_user(site(), target.user)
            return user_offer(user, "user:")._replace(value=value) if user else Offer(value, target.user)
        return Offer(value, say("%(key)s (missing)", key=value))

    def setting(self, bench: Workbench) -> list[str] | str | None:
        values = [self._created(bench, chosen_name(v, self.name)) if v.startswith(NEW) else v for v in self.data]
        return values if self.many else values[0] if values else None

    def _created(self, bench: Workbench, name: str) -> str:
        match self.creates:
            case "state" if self.source == "destinations":
                return bench.destination_named(name, self.suggested_kind, self.level)
            case "state":
                return bench.state_named(name)
            case "qualifier":
                return bench.item_named("qualifier", name)
            case "group":
                key = bench.group_named(name)
                return str(Group(key)) if self.names_people else key
        return name
