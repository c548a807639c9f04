"""The switches of a diagram."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, slots=True)
class View:
    direction: Literal["down", "right"] = "down"
    details: bool = True  # who decides and by when on the cards, and conditions on the arrows
    phases: bool = True
    disabled: bool = True  # show disabled things dashed and grey, or else hide them
    around: str | None = None  # only this state and its neighbours
    legend: bool = True
    phase: str | None = None  # only this phase, with the ways into and out of it
    overview: bool = False  # one box for each phase
    title: str = ""  # its first line is the heading, and the rest is set smaller
    thumbnail: bool = False  # only the first states, with no legend and no words on the arrows
    lanes: bool = False  # a band for each party, in place of the phases' boxes
    tracks: bool = True  # a holder shows its tracks' states, or else is one box that lists the tracks
    folded: frozenset[str] = frozenset()  # places of tracks to fold, and of holders to show the other way
