"""Small event logs. A path is its activities with spaces between them."""

from datetime import UTC, datetime, timedelta
from io import BytesIO

from sqlalchemy import insert

from engine.formats.logs.reader import read_log
from engine.operations.jobs import kept_files
from engine.operations.jobs.running import _key
from engine.operations.jobs.sealing import sealed
from engine.operations.logs.digesting import digest_of
from engine.operations.logs.uploads import keep_log
from engine.store.tables.site import JobRow

MONDAY = datetime(2024, 1, 15, 9, tzinfo=UTC)
ROLES = {"Submit": "Employee", "Review": "Manager", "Pay": "Finance"}
CLAIMS = {"Submit Review Pay": 14, "Submit Review Submit Review Pay": 4, "Submit Review Rejected": 1, "Submit Pay": 1}


def events_of(paths):
    """A case begins each day, and takes a step each hour."""
    cases = (path for path, count in paths.items() for _ in range(count))
    return [
        (f"c{number}", activity, MONDAY + timedelta(days=number, hours=hour), ROLES.get(activity, ""))
        for number, path in enumerate(cases)
        for hour, activity in enumerate(path.split())
    ]


def csv_of(paths):
    rows = (f"{case},{activity},{moment.isoformat()},{role}\n" for case, activity, moment, role in events_of(paths))
    return "Case,Activity,Time,Role\n" + "".join(rows)


def log_of(folder, content, choices=None, name="claims.csv"):
    """`content` is paths with their counts, text or bytes."""
    content = csv_of(content) if isinstance(content, dict) else content
    (path := folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return (read_log(path, choices=choices) if choices else read_log(path)).log


def kept_and_read(site, actor, paths):
    """The key of an upload whose jobs are done, without the time that their child processes take to start."""
    upload = keep_log(site, actor, "orders.csv", BytesIO(csv_of(paths).encode()))
    for with_figures in (False, True):
        told = (upload.file.name, upload.choices, with_figures)
        with kept_files.on_disk(site, upload.file) as path:
            digest = digest_of(lambda *_: True, path, *told)
        key = _key(site, actor, digest_of, (upload.file, *told))
        row = {
            "key": key,
            "attempt": "",
            "user_id": actor.id,
            "status": "done",
            "should_stop": False,
            "done": 1,
            "total": 1,
        }
        with site.database.write_connection() as connection:
            connection.execute(insert(JobRow).values(**row, seen_at=site.now(), result=sealed(site.home, key, digest)))
    return upload.file.key
