"""The process that every engine is given, and the round that times it. It imports only the standard library."""

from time import perf_counter, process_time

START, CLOSED = "APPLICATION_RECEIVED", "APPLICATION_CLOSED"
# The first outcome of each state is the happy path.
RULES = {
    START: {"ACCEPTED": "APPLICATION_REVIEW", "REJECTED": CLOSED},
    "APPLICATION_REVIEW": {"PASSED": "INVITED_TO_INTERVIEW", "FAILED": CLOSED},
    "INVITED_TO_INTERVIEW": {"ACCEPTED": "INTERVIEW", "DECLINED": CLOSED},
    "INTERVIEW": {"PASSED": "MAKE_OFFER", "FAILED": CLOSED, "CANCELLED": "INVITED_TO_INTERVIEW"},
    "MAKE_OFFER": {"ACCEPTED": "SEEK_REFERENCES", "DECLINED": CLOSED},
    "SEEK_REFERENCES": {"PASSED": CLOSED, "FAILED": CLOSED},
}
# Each state has a role of the same name, held by one user. Users are numbered from 1.
MEMBERS = list(enumerate(RULES, 1))
HAPPY_PATH = [(user, next(iter(RULES[state]))) for user, state in MEMBERS]
# The same states as a parallel block: three tracks of two, in which the happy path takes turns.
TRACKS = {f"T{number}": list(RULES)[number::3] for number in range(3)}

BATCH = 40
OPEN_REQUESTS, PAGE, INBOX_OWNER = 100_000, 25, 4


def require(allowed):
    if not allowed:
        raise PermissionError


def timed(call, repeats=1):
    """Seconds of CPU and of the clock for one call."""
    cpu, clock = process_time(), perf_counter()
    for _ in range(repeats):
        call()
    return (process_time() - cpu) / repeats, (perf_counter() - clock) / repeats


def deciding(create, decide, is_closed, refusal=PermissionError):
    """A round that takes a batch of new requests down the happy path, and gives the times of one decision."""
    try:
        decide(create(), MEMBERS[-1][0], HAPPY_PATH[0][1])
    except refusal:
        pass
    else:
        raise AssertionError("A user without the role was allowed to decide.")

    def one_round():
        requests = [create() for _ in range(BATCH)]
        decisions = [(request, *step) for step in HAPPY_PATH for request in requests]
        to_do = iter(decisions)
        times = timed(lambda: decide(*next(to_do)), len(decisions))
        assert all(map(is_closed, requests)), "A request did not close with its full history."
        return times

    return one_round


def listing(first_page):
    assert len(first_page()) == PAGE
    return lambda: timed(first_page, 20)


def pragmas(synchronous):
    return f"PRAGMA journal_mode=WAL; PRAGMA synchronous={synchronous}; PRAGMA foreign_keys=ON"
