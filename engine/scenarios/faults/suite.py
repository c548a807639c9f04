"""A process's tests as one tree of their moves, so that a beginning which many share is played once."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from engine.definition.compiled import Process
from engine.definition.spec.scenario import Step
from engine.run.history.events import Entered, Parked
from engine.scenarios.playing.dry_run import DryRun
from engine.scenarios.playing.rights import running
from engine.scenarios.playing.runner import try_step

# Steps that leave a request as it is: an expectation, a refusal, or a refusal and what is expected after it.
Check = tuple[Step, ...]


@dataclass(slots=True, eq=False)
class Spot:
    """Where a run has got to by some moves. Its `run` is never played on: fork it."""

    parent: "Spot | None"
    step: Step | None
    run: DryRun
    depth: int = 0
    is_saved: bool = False  # whether a saved test comes here
    children: dict[str, "Spot"] = field(default_factory=dict)
    checks: dict[str, Check] = field(default_factory=dict)  # of saved tests
    written: list[Step] = field(default_factory=list)  # expectations and refusals that no test has yet
    about: str = ""  # the name for a test that ends here
    running: tuple[str, ...] = ()  # the state of each visit, once it is kept
    _refused_over: dict[str, str | None] = field(default_factory=dict)

    def expects(self, settings: set[str]) -> bool:
        expectations = (step.expect for check in self.all_checks() for step in check)
        return any(each and not settings.isdisjoint(each.model_fields_set) for each in expectations)

    def refused_over(self, step: Step) -> str | None:
        """The field that its refusal names."""
        if (key := key_of(step)) not in self._refused_over:
            refusal = self.run.fork().play(step).refusal
            self._refused_over[key] = refusal.about if refusal else None
        return self._refused_over[key]

    def all_checks(self) -> Iterator[Check]:
        yield from self.checks.values()
        yield from ((step,) for step in self.written)

    def way(self) -> list["Spot"]:
        """From the root."""
        spots = [self]
        while parent := spots[-1].parent:
            spots.append(parent)
        return spots[::-1]


class Suite:
    """A test that fails already notices nothing, and is left out."""

    def __init__(self, process: Process) -> None:
        self.process, self.root = process, Spot(None, None, DryRun(process), is_saved=True)
        self.spots = [self.root]  # each after its parent
        self._passing: dict[str, list[Spot]] = {}
        self._looping: set[Spot] = set()  # No event tells which states a loop has passed.
        for steps in process.spec.scenarios.values():
            self._take_in(steps)

    def _take_in(self, steps: Iterable[Step]) -> None:
        spot, spots, checks = self.root, list[Spot](), dict[tuple[Spot, str], Check]()
        refusal: Check = ()
        for step in steps:
            if step.expect is None and not step.refused:
                if not (following := spot.children.get(key_of(step)) or self.played(spot, step)):
                    return
                spots.append(spot := following)
                refusal = ()
                continue
            check = (step,) if step.refused else (*refusal, step)
            refusal, key = check if step.refused else refusal, "".join(map(key_of, check))
            if key not in spot.checks and not passes(spot.run, check):
                return
            checks[spot, key] = check
        for spot in spots:
            self.keep(spot).is_saved = True
        for (spot, key), check in checks.items():
            spot.checks[key] = check
            self._note_a_loop(spot, check[0])

    def write(self, spot: Spot, step: Step) -> None:
        spot.written.append(step)
        self._note_a_loop(spot, step)

    def _note_a_loop(self, spot: Spot, step: Step) -> None:
        if step.refused == "automatic_loop" or any(type(event) is Parked for event in spot.run.latest):
            self._looping.add(spot)

    def passing(self, *states: str) -> Iterable[Spot]:
        """Those whose step begins, passes or ends in one of these, each after its parent."""
        if len(states) == 1 and not self._looping:
            return self._passing.get(states[0], ())
        return filter(self._looping.union(*(self._passing.get(key, ()) for key in states)).__contains__, self.spots)

    @staticmethod
    def played(spot: Spot, step: Step) -> Spot | None:
        """One that is not kept yet. None if the step is refused."""
        run = spot.run.fork()
        return None if try_step(run, step, 0) else Spot(spot, step, run, spot.depth + 1)

    def keep(self, spot: Spot) -> Spot:
        """Its parent is kept already. Gives the one that stands for it."""
        assert spot.parent
        assert spot.step
        if (step := key_of(spot.step)) not in spot.parent.children:
            spot.parent.children[step] = spot
            self.spots.append(spot)
            self._note_a_loop(spot, spot.step)
            entered = (event.state for event in spot.run.latest if isinstance(event, Entered))
            spot.running = tuple([each.request.state for each in running(spot.run)])
            for key in {*spot.parent.running, *entered, *spot.running}:
                self._passing.setdefault(key, []).append(spot)
        return spot.parent.children[step]


def key_of(step: Step) -> str:
    return step.model_dump_json(exclude_defaults=True)


def passes(run: DryRun, check: Check) -> bool:
    run = run.fork() if check[0].refused else run
    return not any(try_step(run, step, 0) for step in check)
