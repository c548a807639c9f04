"""What a diagram shows, before anything has a size or a place."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from engine.messages import say


@dataclass(slots=True, eq=False)
class Caption:
    """One outcome, one option of it, or a track, in words."""

    text: str
    place: str
    keys: tuple[str, ...]  # those of an overlay that it stands for
    condition: str = ""
    timer: str = ""
    remarks: tuple[str, ...] = ()
    preset: str = ""  # the label of the ending that it presets
    closes_as: str = ""  # the status that it leaves the request in, unless that is open
    disabled: bool = False
    detour: bool = False  # a refusal or a timeout, which the main path avoids
    stays: bool = False
    is_sole: bool = False  # all that a routing state does, so that a condition says more than its name
    is_track: bool = False
    hides: tuple[str, ...] = ()  # the names of a folded track's states

    @property
    def noted(self) -> tuple[str, ...]:
        """The keys whose notes it shows. A folded track has no room for those of its states."""
        return self.keys[:1] if self.is_track else self.keys

    @property
    def facts(self) -> dict[str, str]:
        return {"hides": " ".join(self.hides)} if self.hides else {}

    @property
    def asides(self) -> tuple[str, ...]:
        return (*self.remarks, say("ends as %(ending)s", ending=self.preset)) if self.preset else self.remarks


@dataclass(slots=True, eq=False)
class Band:
    """A track in its holder's box."""

    heading: Caption
    chart: "Chart | None"  # None if it is folded


@dataclass(slots=True, eq=False)
class Node:
    label: str
    look: str
    place: str = ""
    keys: tuple[str, ...] = ()
    who: str = ""
    due: str = ""
    remarks: tuple[str, ...] = ()
    captions: list[Caption] = field(default_factory=list)  # outcomes that have no arrow, after a folded holder's tracks
    bands: list[Band] = field(default_factory=list)
    phase: str = ""
    lane: str = ""
    disabled: bool = False
    closing: bool = False
    is_line: bool = False
    stub: bool = False  # a small end to one arrow, and no state
    rank: int = 0  # steps from the start, by the longest way
    strip: int = 0  # its column or row in a folded chart

    @property
    def is_folded(self) -> bool:
        return bool(self.captions) and self.captions[0].is_track


@dataclass(slots=True, eq=False)
class Arrow:
    tail: Node
    head: Node
    captions: list[Caption]
    main: bool = False
    backward: bool = False

    @property
    def disabled(self) -> bool:
        return all(caption.disabled for caption in self.captions)

    @property
    def span(self) -> int:
        return abs(self.head.rank - self.tail.rank)

    @property
    def keys(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(key for caption in self.captions for key in caption.keys))

    @property
    def look(self) -> str:
        if self.disabled:
            return "disabled"
        if all(caption.timer for caption in self.captions):
            return "timed"
        return "main" if self.main else "plain"


@dataclass(slots=True, eq=False)
class Chart:
    nodes: list[Node]
    arrows: list[Arrow]

    @property
    def lanes(self) -> list[str]:
        """In the order in which work reaches them."""
        nodes = sorted(self.nodes, key=lambda node: (node.look != "start", node.look == "anywhere", node.rank))
        return list(dict.fromkeys(node.lane for node in nodes))

    def inner(self) -> "list[Chart]":
        return [band.chart for node in self.nodes for band in node.bands if band.chart]

    def levels(self) -> "Iterator[Chart]":
        """Itself and its tracks', however deep. Whoever is given one may change its bands before they are entered."""
        yield self
        for chart in self.inner():
            yield from chart.levels()

    def captions(self) -> Iterator[Caption]:
        """Of this level."""
        yield from (caption for arrow in self.arrows for caption in arrow.captions)
        for node in self.nodes:
            yield from node.captions
            yield from (band.heading for band in node.bands)

    def leaving(self) -> dict[Node, list[Arrow]]:
        arrows: dict[Node, list[Arrow]] = {node: [] for node in self.nodes}
        for arrow in self.arrows:
            arrows[arrow.tail].append(arrow)
        return arrows
