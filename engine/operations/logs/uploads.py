"""A log is kept for its uploader alone, and for two days. It is read once for each way of reading it."""

from typing import IO, NamedTuple

from engine.formats.logs.choices import LogChoices, Preview
from engine.formats.logs.first_design import first_design
from engine.formats.logs.reader import preview_of
from engine.logs.log import EventLog
from engine.operations.access import Actor
from engine.operations.designs.processes import create_process
from engine.operations.jobs import kept_files, running
from engine.operations.jobs.kept_files import Kept
from engine.operations.logs.digesting import Digest, digest_of
from engine.operations.site import Site

MAX_UPLOAD_BYTES = 64 * 1024 * 1024


class Upload(NamedTuple):
    site: Site
    actor: Actor
    file: Kept
    choices: LogChoices

    def preview(self) -> Preview:
        with kept_files.on_disk(self.site, self.file) as path:
            return preview_of(path, self.choices)

    def reading(self, with_figures: bool = False, again: bool = False) -> running.Job:
        """Its result is a `Digest`. One that failed or was stopped stays so, unless it is to be read `again`."""
        job = (self.site, self.actor, digest_of, self.file, self.file.name, self.choices, with_figures)
        return (None if again else running.find(*job)) or running.start(*job)

    def digest(self, with_figures: bool = False) -> Digest:
        """Waits for the reading."""
        found = running.finish(self.site, self.actor, digest_of, self.file, self.file.name, self.choices, with_figures)
        assert found
        return found


def keep_log(site: Site, actor: Actor, name: str, content: IO[bytes]) -> Upload:
    return Upload(site, actor, kept_files.keep(site, actor, name, content, MAX_UPLOAD_BYTES), LogChoices())


def open_log(site: Site, actor: Actor, key: str, choices: LogChoices) -> Upload:
    return Upload(site, actor, kept_files.find(site, actor, key), choices)


def create_from_log(site: Site, actor: Actor, log: EventLog, percent: float, label: str) -> str:
    """Always a new process. Gives its key."""
    return create_process(site, actor, label, like=first_design(log, percent).design)
