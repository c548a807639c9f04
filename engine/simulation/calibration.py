"""Finding the delays with which a plan does as real requests did."""

from collections.abc import Iterator
from math import ceil, sqrt
from statistics import median
from typing import Any

from engine.definition.compiled import Process
from engine.simulation.plan import Plan, time_of
from engine.simulation.remembering import RememberingMover
from engine.simulation.running import Counts, Run

_ROUNDS, _REQUESTS_A_ROUND, _MOST_STEPS = 7, 2_000, 16_000


class Calibration:
    """Short trial runs, between which the times are set nearer to what would give the real figures."""

    def __init__(self, process: Process, plan: Plan, stays: dict[str, float], work: dict[str, float]) -> None:
        self._runs, self._stays = min(ceil(_REQUESTS_A_ROUND / plan.requests), 20), stays
        self._plan = plan.model_copy(update={"days": ceil(plan.days * min(3 * _REQUESTS_A_ROUND / plan.requests, 1))})
        self._mover = RememberingMover(process, self._plan)
        self._paces = [self._mover.paces[key] for key in stays if not process.states[key].tracks]
        for pace in self._paces:
            pace.work = min(work.get(pace.key, 0), stays[pace.key])
            pace.delay = stays[pace.key] - pace.work

    def _rounds(self, most_steps: int) -> Iterator[list[Counts]]:
        def goes_on(_: float) -> bool:
            return self._mover.steps < most_steps

        for _ in range(_ROUNDS):
            runs = [Run(self._mover, self._plan, number).play(goes_on) for number in range(self._runs)]
            if not goes_on(1):
                return
            yield runs

    def match_stays(self) -> None:
        """Whatever of a real stay the work and its queue do not explain is delay. Less work explains a shorter one."""
        for runs in self._rounds(_MOST_STEPS // 2):
            for pace in self._paces:
                counts, real = [run.states[pace.key] for run in runs], self._stays[pace.key]
                if simulated := sum(each.stayed for each in counts) / max(sum(each.ended for each in counts), 1):
                    if simulated - pace.delay > real:
                        pace.work *= max(real / (simulated - pace.delay), 0.1) ** 0.2
                    pace.delay = max(pace.delay + 0.7 * (real - simulated), 0)

    def match_time_to_close(self, real: float) -> None:
        """Real delays come together in a few slow requests, so the median is shorter than their means suggest."""
        scale, stride, was_longer = 1.0, 1.2, None
        for runs in self._rounds(_MOST_STEPS):
            simulated = median([seconds for run in runs for seconds in run.to_close] or [real])
            if abs(simulated - real) <= 0.01 * real or not 0.4 < scale < 2:
                return
            if was_longer is not None and (stride < 1.2 or was_longer != (simulated > real)):
                stride = sqrt(stride)
            was_longer = simulated > real
            scale *= (factor := 1 / stride if was_longer else stride)
            for pace in self._paces:
                pace.delay *= factor

    def times(self) -> dict[str, dict[str, Any]]:
        return {pace.key: {"work": time_of(pace.work), "delay": time_of(pace.delay)} for pace in self._paces}
