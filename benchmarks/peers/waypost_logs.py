"""Waypost reads the log, draws a design with every path, and fits the log to it. No database is loaded for that."""

from benchmarks.peers.event_log import mining
from engine.formats.logs.first_design import first_design
from engine.formats.logs.reader import read_log
from engine.logs.fit import fit_of


def from_a_log(folder, copies):
    def mine(path):
        log = read_log(path).log
        assert fit_of(first_design(log, 100).design.process, log).fitting == log.case_count

    return mining(folder, copies, mine)
