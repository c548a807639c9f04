import re

import pytest

from engine.operations.designs.processes import open_process
from engine.operations.designs.undo import reverse_edit
from tests.studio.drawing import Drawer, facts_in


class Hand:
    """It makes gestures without a browser."""

    def __init__(self, site, client, key):
        self.site, self.client, self.key = site, client, key
        self.url = f"/processes/{key}/gestures"

    @property
    def design(self):
        return open_process(self.site, self.client.actor, self.key).design

    def facts(self):
        return facts_in(self.client.get(f"{self.url}/picture").text)

    def question(self, at):
        return self.client.get(f"{self.url}/deleting", query_string={"at": at}).text

    def attempt(self, gesture, at="", **values):
        if gesture == "delete":
            values.setdefault("asked", re.search(r'name="asked" value="(\w+)"', self.question(at))[1])
        values.setdefault("seen", self.facts().get(at, {}).get("seen"))
        return self.client.post(f"{self.url}/{gesture}", data={"at": at, **values})

    def make(self, gesture, at="", **values):
        answer = self.attempt(gesture, at, **values)
        assert answer.status_code == 200, answer.json["errors"]
        return answer.json["place"]

    def undo(self):
        reverse_edit(
            self.site, self.client.actor, self.key, open_process(self.site, self.client.actor, self.key).undo.id
        )


@pytest.fixture
def hand_on(site, owner):
    return lambda key: Hand(site, owner, key)


@pytest.fixture
def hand(hand_on, owner):
    """At a process of two approvals, Review and Finance."""
    owner.post("/new", data={"label": "Leave"})
    hand = hand_on("LEAVE")
    hand.make("add", hand.make("add", kind="approval", label="Review"), label="Finance", outcome="Approved")
    return hand


@pytest.fixture
def drawer(hand, browse):
    return Drawer(browse("owner")).open(hand.key)
