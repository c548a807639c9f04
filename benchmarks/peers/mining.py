"""pm4py reads the log, runs its inductive miner and replays the log's tokens."""

import os
import warnings

from benchmarks.peers.event_log import mining


def from_a_log(folder, copies):
    os.environ["PM4PY_SHOW_PROGRESS_BAR"] = "False"
    warnings.simplefilter("ignore")
    import pm4py

    def mine(path):
        log = pm4py.read_xes(str(path))
        assert pm4py.fitness_token_based_replay(log, *pm4py.discover_petri_net_inductive(log))["log_fitness"] == 1

    return mining(folder, copies, mine)
