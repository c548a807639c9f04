import io
import random

import pytest

from engine.operations.access import CONSOLE
from engine.operations.administration.site_setup import (
    keep_files_in_bucket,
    keep_files_on_disk,
    set_upload_cap,
)
from engine.operations.background import worker_for
from engine.operations.errors import NotFound
from engine.operations.requests.acting import edit
from engine.operations.requests.attachments import StorageFailed, download_file, upload_file
from engine.run.refusal import Refusal
from engine.store.requests.attachments import read_reference
from tests.accounts import person, refused
from tests.live import Live
from tests.servers import refusing_port

pytest_plugins = ["tests.servers"]

PROCESS = """
fields: {quotes: {type: file}}
states:
  REVIEW: {kind: start, by: manager, edit: quotes, outcomes: {APPROVED: {next: DONE}}}
  DONE: {kind: complete}
test_people: {requester: {manager: boss}, boss: {}, outsider: {}}
"""


def upload(site, actor, name="quote.pdf", content=b"%PDF"):
    return upload_file(site, actor, name, io.BytesIO(content))


def fetch(site, actor, reference):
    return b"".join(download_file(site, actor, read_reference(reference).key).chunks)


def on_disk(site):
    return [path for path in (site.home.folder / "files").rglob("*") if path.is_file()]


def test_a_file_is_its_uploaders_and_then_its_requests(any_site):
    site_admin = person(any_site, "root", admin=True)
    live = Live(any_site, PROCESS)
    reference = upload(any_site, live["requester"])
    assert fetch(any_site, live["requester"], reference) == b"%PDF"
    with pytest.raises(NotFound):
        fetch(any_site, live["boss"], reference)
    live.start(title="Desk", data={"quotes": [reference]})
    assert fetch(any_site, live["boss"], reference) == b"%PDF"
    for stranger in (live["outsider"], site_admin):
        with pytest.raises(NotFound):
            fetch(any_site, stranger, reference)


def test_a_request_takes_only_its_own_files_and_the_actors_unused_uploads(any_site):
    live = Live(any_site, PROCESS)
    first, second = upload(any_site, live["requester"]), upload(any_site, live["boss"])
    request = live.start(title="Desk", data={"quotes": [first]})
    renamed = upload(any_site, live["requester"]).replace("quote", "contract")
    for wrong in (first, second, renamed, "quote.pdf"):
        with pytest.raises(Refusal, match="not a file that you uploaded"):
            live.start(title="Chair", data={"quotes": [wrong]})
    assert edit(any_site, live["boss"], request.id, {"quotes": [first, second]}).request.data["quotes"] == (
        first,
        second,
    )


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("C:\\Users\\kim\\견적서 [최종].pdf", "견적서 [최종].pdf"),
        ("../../waypost.db", "waypost.db"),
        (" a\r\n\0b\u202e.txt", "a b.txt"),
        ("", "file"),
        ("x" * 999 + ".pdf", "x" * 179 + "…" + "x" * 16 + ".pdf"),
    ],
)
def test_a_name_is_kept_readable_and_never_becomes_a_path(site, given, kept):
    file = read_reference(upload(site, person(site, "kim"), given))
    [path] = on_disk(site)
    assert (file.name, path.name, path.stat().st_mode & 0o777) == (kept, file.key, 0o600)


def test_an_endless_upload_is_cut_off_and_leaves_nothing(site):
    class Endless:
        def read(self, size):
            return bytes(size)

    kim = person(site, "kim")
    set_upload_cap(site, CONSOLE, 1_000_000)
    with refused(None, "larger than the limit of 1 MB"):
        upload_file(site, kim, "big.bin", Endless())
    assert on_disk(site) == []
    assert len(fetch(site, kim, upload(site, kim, content=bytes(1_000_000)))) == 1_000_000


def test_a_disk_that_fails_gives_a_clear_error(site):
    (site.home.folder / "files").touch()
    with pytest.raises(StorageFailed, match=r"quote\.pdf” could not be saved"):
        upload(site, person(site, "kim"))


def test_uploads_that_reach_no_request_are_tidied_away(any_site, clock):
    live = Live(any_site, PROCESS)
    used, unused = upload(any_site, live["requester"]), upload(any_site, live["requester"])
    live.start(title="Desk", data={"quotes": [used]})
    clock.advance(days=3)
    fresh = upload(any_site, live["requester"])
    worker_for(any_site).run_once()
    assert {path.name for path in on_disk(any_site)} == {read_reference(kept).key for kept in (used, fresh)}
    with pytest.raises(Refusal):
        live.start(title="Chair", data={"quotes": [unused]})


def test_an_upload_that_cannot_be_deleted_keeps_no_other_and_is_tried_again(site, clock):
    kim = person(site, "kim")
    upload(site, kim)
    [stubborn] = on_disk(site)
    stubborn.unlink()
    stubborn.mkdir()
    clock.advance(minutes=1)
    upload(site, kim)
    clock.advance(days=3)
    worker_for(site).run_once()
    assert on_disk(site) == []
    stubborn.rmdir()
    stubborn.touch()
    worker_for(site).run_once()
    assert on_disk(site) == []


def test_files_outlast_a_switch_to_a_bucket_and_back(site, clock, bucket):
    kim, large = person(site, "kim"), random.Random(1).randbytes(6_000_000)
    before = upload(site, kim)
    keep_files_in_bucket(site, CONSOLE, bucket)
    during, empty = upload(site, kim, content=large), upload(site, kim, content=b"")
    assert (len(on_disk(site)), fetch(site, kim, before)) == (1, b"%PDF")
    keep_files_on_disk(site, CONSOLE)
    assert (fetch(site, kim, during), fetch(site, kim, empty)) == (large, b"")
    clock.advance(days=3)
    worker_for(site).run_once()
    with pytest.raises(NotFound):
        fetch(site, kim, during)


def test_a_bucket_is_saved_only_if_it_works_and_has_the_files(site, bucket, s3):
    with refused(None, "SignatureDoesNotMatch"):
        keep_files_in_bucket(site, CONSOLE, bucket.model_copy(update={"secret_key": "mistyped"}))
    with refused(None, "AccessDenied"):
        keep_files_in_bucket(site, CONSOLE, bucket.model_copy(update={"name": "missing"}))
    with refusing_port() as port, refused(None, "could not be reached"):
        keep_files_in_bucket(site, CONSOLE, bucket.model_copy(update={"address": f"http://127.0.0.1:{port}"}))
    with refused("secret_key"):
        keep_files_in_bucket(site, CONSOLE, bucket.model_copy(update={"secret_key": ""}))
    keep_files_in_bucket(site, CONSOLE, bucket)
    upload(site, person(site, "kim"))
    with refused("name", "lacks the files"):
        keep_files_in_bucket(site, CONSOLE, s3.new_bucket())
    assert site.settings().bucket == bucket
