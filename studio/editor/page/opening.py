"""The process that a page is about, and the addresses of its other pages."""

from functools import cached_property
from operator import attrgetter
from typing import Any
from urllib.parse import quote_plus
from weakref import WeakKeyDictionary

from cachetools import cached
from flask import request, url_for

from engine.checks.finding import Finding
from engine.checks.quick import quick_findings
from engine.definition.spec.places import Place
from engine.operations.designs.checking import Underway, checker
from engine.operations.designs.deleted_names import last_names
from engine.operations.designs.processes import open_process
from engine.operations.designs.versions import is_as_published
from studio.context import actor, number_argument, site
from studio.editor.forms.offers import Offers

_TAB_OF_SECTION = {"field": "form", "group": "people", "person": "people", "rule": "tests", "scenario": "tests"}
_MAX_DELETED_NAMES = 5  # Each takes reading an earlier draft.


def tab_of(place: Place) -> str:
    return _TAB_OF_SECTION.get(place.section, "design")


def address_of(place: Place | None) -> str | None:
    """The process itself has an empty place, which an address would take for none."""
    return None if place is None else str(place) or "process:"


class ProcessPage:
    """Templates know it as `here`."""

    def __init__(self, key: str, version: int | None = None) -> None:
        self.opened = open_process(site(), actor(), key, version or number_argument("version"))
        self.design = self.opened.design
        self.key = self.design.key
        self.process = self.design.process
        self.verdict = checker.known(self.design)
        self._addresses: dict[str, str] = {}

    @cached_property
    def findings(self) -> list[Finding]:
        """Until the search has finished, the quick ones and what it has found so far."""
        if self.verdict:
            return self.verdict.report.findings
        return (self.underway and self.underway.findings) or self._quick_findings()

    @cached_property
    def underway(self) -> Underway | None:
        return checker.underway(self.design)

    @cached(WeakKeyDictionary(), key=attrgetter("design"))
    def _quick_findings(self) -> list[Finding]:
        return quick_findings(self.process)

    @cached(WeakKeyDictionary(), key=attrgetter("design"))
    def deleted_names(self) -> dict[str, str]:
        """By place, for the first few parts that findings miss."""
        missing = [finding.about[0] for finding in self.findings if finding.code == "unknown_reference"]
        return last_names(site(), self.opened, missing[:_MAX_DELETED_NAMES])

    @cached_property
    def severities(self) -> dict[str, str]:
        """The worst finding of each place that has one."""
        return {str(finding.place): finding.severity for finding in reversed(self.findings)}

    @cached_property
    def marks(self) -> dict[str, str]:
        """The same for the diagram, where an outcome's options are arrows of their own."""
        return {finding.marked: finding.severity for finding in reversed(self.findings)}

    @cached_property
    def offers(self) -> Offers:
        return Offers(self.design)

    @cached_property
    def is_published_as_it_is(self) -> bool:
        return is_as_published(site(), self.opened)

    def url(self, endpoint: str, **values: Any) -> str:
        return url_for(endpoint, **{"key": self.key, "version": self.opened.version, **values})

    def tab_url(self, tab: str, place: Place | None, **values: Any) -> str:
        return self.url("editor.tab", tab=tab, at=address_of(place), **values)

    def selecting(self, tab: str, place: Place) -> str:
        """With the board's search. A board has hundreds of these, so Flask builds only the first."""
        if tab not in self._addresses:
            self._addresses[tab] = self.url("editor.tab", tab=tab, q=request.args.get("q") or None, at="")
        return self._addresses[tab] + quote_plus(address_of(place) or "", safe="/:")

    def place_url(self, place: Place) -> str:
        return self.tab_url(tab_of(place), place)
