"""python -m benchmarks [--large] [--postgresql] [SUITE...]"""

from contextlib import nullcontext
from importlib import import_module
from time import perf_counter

import click

from tests.databases import running_postgresql

# Each suite's module has a `run`. These are its arguments under --large.
SUITES = {
    "engine": (),
    "stepping": (),
    "forms": (),
    "explore": (),
    "faults": (),
    "what_if": (),
    "diagram": ((10, 50, 200, 1000),),
    "formats": (),
    "studio": (),
    "findings": (),
    "gestures": (),
    "saving": (),
    "requests": ((10_000, 1_000_000),),
    "api": (),
    "growth": (),
    "large_site": ((10_000, 1_000_000),),
    "matrix": (),
    "sorting": ((10_000, 1_000_000),),
    "serving": (10, 250_000),
    "load": (60, 100_000),
    "queues": (),
    "indexes": ((10_000, 1_000_000),),
    "insights": ((10_000, 1_000_000),),
}
ON_EITHER_DATABASE = {"studio", "requests", "growth", "large_site", "matrix", "sorting", "serving", "load", "insights"}
ON_EITHER_DATABASE |= {"queues", "indexes"}


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice(list(SUITES)))
@click.option("--large", is_flag=True, help="Up to a million requests. It takes about 5 GB of temporary disk space.")
@click.option("--postgresql", is_flag=True, help="Store on a throwaway PostgreSQL server instead of SQLite.")
def main(suites, large, postgresql):
    """Run the named suites, or all of them."""
    with running_postgresql(durable=True) if postgresql else nullcontext() as server:
        for name in suites or [name for name in SUITES if name in ON_EITHER_DATABASE or not postgresql]:
            began, database = perf_counter(), {"database": server} if name in ON_EITHER_DATABASE else {}
            import_module(f"benchmarks.{name}").run(*SUITES[name] if large else (), **database)
            print(f"\n({name}: {perf_counter() - began:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
