"""The `waypost` command. Each command's module is imported only when it runs, so those for files load no Flask."""

import atexit
import gc
import os
from functools import cache
from pkgutil import resolve_name
from typing import Any

import click

from engine.garbage_collection import collect_rarely
from engine.operations.errors import OperationError

COMMANDS = {
    "serve": "serve:serve",
    "worker": "worker:worker",
    "test": "testing:test",
    "cover": "covering:cover",
    "check": "checking:check",
    "convert": "converting:convert",
    "fit": "fitting:fit",
    "simulate": "simulating:simulate",
    "plan": "fitting:plan",
    "import": "transfer:import_file",
    "export": "transfer:export",
    "piece": "pieces:piece",
    "migrate": "migrating:migrate",
    "data": "data:data",
    "insights": "insights:insights",
    "user": "people:user",
    "member": "people:member",
    "team": "teams:team",
    "token": "people:token",
    "upgrade": "database:upgrade",
    "verify": "verifying:verify",
    "backup": "backups:backup",
    "restore": "backups:restore",
    "go-live": "going_live:go_live",
    "stand-by": "going_live:stand_by",
}
_FOR_FILES = ("test", "cover", "check", "convert", "simulate")


@cache
def _load_for_a_short_run(command: str) -> Any:
    """Most of such a run is importing and ending. It has no database that collecting at the end would close."""
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "1")  # Finding them reads every installed package's metadata.
    atexit.register(gc.freeze)
    gc.disable()
    try:
        return resolve_name(command)
    finally:
        gc.freeze()
        gc.enable()


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        load = _load_for_a_short_run if cmd_name in _FOR_FILES else resolve_name
        return load(f"studio.cli.{COMMANDS[cmd_name]}") if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        collect_rarely()  # Before the command's modules are imported, which makes many objects.
        try:
            return super().invoke(ctx)
        except OperationError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands)
@click.version_option(package_name="waypost")
def main() -> None:
    """Design, test and run workflows."""
