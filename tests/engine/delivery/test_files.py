import pytest

from engine.delivery.files import BucketStore, StorageError
from tests.servers import running_receiver

pytest_plugins = ["tests.servers"]


def test_a_file_of_several_parts_is_stored_read_and_deleted(bucket):
    store, content = BucketStore(bucket), bytes(range(256)) * 25_000
    store.put("key", [content])
    assert (store.size("key"), b"".join(store.get("key"))) == (len(content), content)
    store.delete("key"), store.delete("key")
    with pytest.raises(StorageError):
        store.size("key")


def test_another_programs_aws_variables_change_neither_where_files_go_nor_the_key(bucket, monkeypatch):
    with running_receiver() as chosen, running_receiver() as other:
        for name in ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL"):
            monkeypatch.setenv(name, other.address)
        for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY", "AWS_SESSION_TOKEN"):
            monkeypatch.setenv(name, "not-ours")
        BucketStore(bucket.model_copy(update={"address": chosen.address})).delete("key")
    [call] = chosen.calls
    assert (call.path, other.calls) == (f"/{bucket.name}/attachments/key", [])
    assert f"Credential={bucket.access_key}/" in call.headers["authorization"]
    assert "not-ours" not in str(call.headers)
