"""Timings, as ratios within one run. `python -m benchmarks [SUITE...]` runs each module's `run()`."""
