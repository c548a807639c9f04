"""waypost migrate"""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import click

from engine.operations.access import CONSOLE
from engine.operations.requests.redesigning.migration import migrate_requests
from engine.operations.requests.redesigning.migration_report import MigrationReport
from engine.store.database.parameters import MAX_ID
from studio.cli.database import open_site
from studio.cli.files import pairs_given

_VERSION = click.IntRange(1, MAX_ID)
_mapping = partial(click.option, multiple=True, metavar="OLD=NEW", callback=pairs_given)


@click.command()
@click.argument("key")
@click.argument("old", type=_VERSION)
@click.argument("new", type=_VERSION)
@_mapping("--state", "states", help="Where a state's requests go.")
@_mapping("--previous", help="Where those it sent return to.")
@click.option("--votes", type=click.Choice(["keep", "void"]), help="Needed to move requests that have some.")
@click.option("--note", default="", help="For each request's history.")
@click.option("--move", is_flag=True, help="Do it, which cannot be undone. Otherwise it is a preview.")
def migrate(
    key: str,
    old: int,
    new: int,
    states: dict[str, str],
    previous: dict[str, str],
    votes: str | None,
    note: str,
    move: bool,
) -> None:
    """Move the open requests of version OLD to version NEW."""
    run = partial(
        migrate_requests,
        open_site(),
        CONSOLE,
        key,
        old,
        new,
        keep_votes=votes != "void",
        states=states,
        previous=previous or None,
        note=note,
    )
    report = run(preview=not (move and votes))
    if move and not votes:
        if report.with_votes:
            raise click.UsageError("Some of these requests have votes. Add --votes keep or --votes void.")
        report = run(seen=report.seen)
    click.echo(f"{'Moved' if move else 'Would move'} to version {new}: {report.migrated}")
    for line in _details(report):
        click.echo(f"  {line}")
    if report.why_staying:
        click.echo(f"Staying on version {old}: {len(report.why_staying)}")
        for reason, count in Counter(report.why_staying.values()).items():
            click.echo(f"  {reason} ({count})")
        raise SystemExit(1)


def _details(report: MigrationReport) -> Iterator[str]:
    for (old, new, status), count in report.moves_by_status.items():
        yield f"{old} -> {new}{'' if status == 'open' else f', {status}'}: {count}"
    counts = {
        **{f"Track {track} starts": count for track, count in report.started_tracks.items()},
        **{f"Track {track} stops unfinished": count for track, count in report.stopped_tracks.items()},
        "Votes voided": report.voided_votes,
        "Kept votes that do not count": report.idle_votes,
        "A voter must vote again to confirm": len(report.to_confirm),
        "A timer fires at once": report.timers_fired,
        "Stuck": len(report.stuck),
    }
    yield from (f"{what}: {count}" for what, count in counts.items() if count)
