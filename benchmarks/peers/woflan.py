"""pm4py's WOFLAN soundness check, on the nets that `benchmarks.shapes` builds as processes."""

import signal
from contextlib import suppress

import pm4py
from pm4py.objects.petri_net.obj import Marking, PetriNet
from pm4py.objects.petri_net.utils.petri_utils import add_arc_from_to

from benchmarks.peers.work import timed

MOST_SECONDS = 15


def chain(size):
    """Each step as its input and output places. Place 0 is the start, and the highest is the end."""
    stages = range(size - 1)
    pairs = [(i, i + 1) for i in stages] + [(i, size - 1) for i in stages] + [(i, i - 1) for i in stages[3::3]]
    return [([source], [target]) for source, target in pairs]


def tracks(count, length=5):
    """A split, a row of steps for each track, and a join."""
    rows = [range(1 + number * (length + 1), 1 + (number + 1) * (length + 1)) for number in range(count)]
    steps = [([place], [place + 1]) for row in rows for place in row[:-1]]
    return [([0], [row[0] for row in rows]), *steps, ([row[-1] for row in rows], [rows[-1][-1] + 1])]


def marked_net(steps):
    net = PetriNet("net")
    places = [PetriNet.Place(f"s{i}") for i in range(max(max(outputs) for _, outputs in steps) + 1)]
    net.places.update(places)
    for number, (inputs, outputs) in enumerate(steps):
        step = PetriNet.Transition(f"t{number}", f"t{number}")
        net.transitions.add(step)
        for i in inputs:
            add_arc_from_to(places[i], step, net)
        for i in outputs:
            add_arc_from_to(step, places[i], net)
    return net, Marking({places[0]: 1}), Marking({places[-1]: 1})


def exploring(_folder, size, shape="chain"):
    deadlock = [([0], [1]), ([0], [2]), ([1, 2], [3])]
    assert not pm4py.check_soundness(*marked_net(deadlock))[0]
    net = marked_net({"chain": chain, "tracks": tracks}[shape](int(size)))

    def check():
        assert pm4py.check_soundness(*net)[0]

    def until_stopped():
        """Its work is the product of the tracks, so from four on its time is only a lower bound."""
        signal.signal(signal.SIGPROF, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_PROF, MOST_SECONDS)
        with suppress(KeyboardInterrupt):
            check()
        signal.setitimer(signal.ITIMER_PROF, 0)

    return lambda: timed(until_stopped)
