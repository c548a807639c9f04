"""What an admin chose for a migration, and where that puts each level of a request."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.definition.compiled import Process, State, Track
from engine.definition.paths import TOP, track_of
from engine.messages import say
from engine.run.refusal import Refusal
from engine.run.situation import Situation


@dataclass(frozen=True, slots=True)
class Migration:
    """`states` says where the requests in removed states go, and `previous` where those sent from them return.

    Both lead to a state of the same level, or of a track within it.
    """

    actor: str
    target: Process
    to_version: int
    states: Mapping[str, str]
    keep_votes: bool
    note: str = ""
    previous: Mapping[str, str] = field(default_factory=dict)

    def counterpart(self, key: str) -> State | None:
        return enabled_state(self.target, self.states.get(key, key))


def enabled_state(process: Process, key: str) -> State | None:
    """Nor is it in a track that is switched off, or that a disabled state holds."""
    state = process.states.find(key)
    if state is None or state.disabled or (state.track and not enabled_track(process, state.track)):
        return None
    return state


def enabled_track(process: Process, path: str) -> Track | None:
    track = process.tracks.get(path)
    return track if track and not track.disabled and enabled_state(process, track.holder) else None


class Unmapped(Refusal):
    def __init__(self, state: str) -> None:
        super().__init__("bad_choice", say("The new version has no enabled state %(state)s.", state=state))
        self.state = state


class Placing:
    """Raises Unmapped.

    `states` has the state of each level that is carried over, from the outside in. One that is mapped into a track has
    that track's holder. `sources` has, by the same levels, the old visit whose counterpart that state is. `kept` are
    the old tracks that stay, whether open, closed or skipped.
    """

    def __init__(self, before: Situation, plan: Migration) -> None:
        self._before, self._plan = before, plan
        self.states: dict[str, State] = {}
        self.sources: dict[str, Situation] = {}
        self.kept: set[str] = set()
        self._place(TOP)

    def _place(self, level: str) -> None:
        visit = self._before.at(level)
        state = self._plan.counterpart(visit.request.state)
        if state is None:
            raise Unmapped(visit.request.state)
        way_in = [state]
        while way_in[0].track not in (level, TOP):
            way_in.insert(0, self._plan.target.states[self._plan.target.tracks[way_in[0].track].holder])
        self.states |= {each.track: each for each in way_in}
        self.sources[state.track] = visit
        for track in way_in[0].tracks if way_in[0].status_on_arrival == "open" else ():
            if track.key not in self.states and self._stays(track):
                self.kept.add(track.key)
                if self._before.request.levels[track.key].is_running:
                    self._place(track.key)

    def _stays(self, track: Track) -> bool:
        """One that could not run before is as good as new."""
        level, was = self._before.request.levels.get(track.key), self._before.process.tracks.get(track.key)
        if level is None or was is None or (level.status == "open" and not level.state):
            return False
        return track.disabled == was.disabled or (track.disabled and level.status == "skipped")

    @property
    def dropped(self) -> list[str]:
        """The outermost of the other old tracks."""
        outer = {TOP, *self.kept}
        return [path for path in self._before.request.levels if path not in self.kept and track_of(path) in outer]
