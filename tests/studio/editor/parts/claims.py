"""A small process with an approval above 1,000, for tests of its forms."""

import yaml

from engine.definition.editing.merge import completed
from engine.definition.spec.document import Document
from engine.operations.designs.processes import open_process
from engine.operations.designs.transfer import import_document
from tests.studio.forms import Panel

ROUTED = "[{to: FINANCE, when: {amount: {gt: 1000}}}, {to: PAID, otherwise: true}]"
CLAIM = """
fields: {amount: {type: number}, reason: {}}
groups: [LEADS, ACCOUNTS]
actions: {TWO: {by: "group:ACCOUNTS", count: 2}}
states:
  CHECK: {kind: start, by: "group:LEADS", outcomes: {APPROVED: {next: %s}, REJECTED: {next: REFUSED}}}
  FINANCE: {outcomes: {APPROVED: {needs: TWO, next: PAID}, REJECTED: {next: REFUSED}}}
  PAID: {kind: complete}
  REFUSED: {kind: denied}
everywhere: {WITHDRAW: {next: REFUSED}}
"""


def claim(options=ROUTED):
    return yaml.safe_load(CLAIM % options)


class Draft:
    """A process that has been imported as the client's."""

    def __init__(self, site, client, process=None, key="CLAIM", library=None):
        self.site, self.client, self.key = site, client, key
        file = {"format": 1, "library": library or {}, "processes": {key: process or claim()}}
        import_document(site, client.actor, completed(Document.model_validate(file)))

    def form(self, at, tab="design", client=None):
        return Panel(client or self.client, self.key, at, tab)

    @property
    def design(self):
        return open_process(self.site, self.client.actor, self.key).design

    def outcome(self, state="CHECK", name="APPROVED"):
        return self.design.spec.states[state].outcomes[name].plain()
