"""A throwaway SeaweedFS on loopback, as a real S3 server that checks keys and signatures."""

import json
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from pathlib import Path
from uuid import uuid4

import pytest

from engine.delivery.files import BucketStore, StorageError
from engine.store.site.settings import Bucket

LOOPBACK = "127.0.0.1"
STARTUP_SECONDS = 90
ACCESS_KEY, SECRET_KEY = "testing", "testing-secret"
_PORTS = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]


class S3Server:
    def __init__(self):
        with ExitStack() as held:
            probes = [held.enter_context(socket.create_server((LOOPBACK, 0))) for _ in _PORTS]
            self.ports = {name: probe.getsockname()[1] for name, probe in zip(_PORTS, probes, strict=True)}

    def new_bucket(self):
        """The settings of an empty one. It is made as a folder, since the key may not make buckets."""
        name = f"bucket-{uuid4().hex}"
        with closing(HTTPConnection(LOOPBACK, self.ports["filer.port"], timeout=STARTUP_SECONDS)) as filer:
            filer.request("POST", f"/buckets/{name}/")
            assert filer.getresponse().status == 201
        address = f"http://{LOOPBACK}:{self.ports['s3.port']}"
        return Bucket(name=name, address=address, access_key=ACCESS_KEY, secret_key=SECRET_KEY)

    def takes_files(self):
        with suppress(OSError, StorageError):
            BucketStore(self.new_bucket()).put("first", [b"x" * 10_000])
            return True
        return False


@contextmanager
def running_s3():
    program = shutil.which("weed")
    if program is None:
        pytest.skip("Tests of buckets need SeaweedFS's weed on PATH, such as conda-forge's package seaweedfs.")
    server = S3Server()
    with tempfile.TemporaryDirectory(prefix="waypost-s3-") as folder, Path(folder, "log").open("w") as log:
        key = {"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}
        identity = {"name": "waypost", "credentials": [key], "actions": ["Read", "Write"]}
        Path(folder, "keys.json").write_text(json.dumps({"identities": [identity]}))
        options = server.ports | {
            "ip": LOOPBACK,
            "ip.bind": LOOPBACK,
            "dir": folder,
            "master.telemetry": "false",
            "master.peers": "none",
            "master.volumeSizeLimitMB": 64,
            "volume.max": 1_000,
            "volume.minFreeSpace": 0,
            "s3": "true",
            "s3.config": "keys.json",
            "s3.port.iceberg": 0,
            "filer.localSocket": f"{folder}/filer.sock",
            "s3.localSocket": f"{folder}/s3.sock",
        }
        command = [program, "server", *(f"-{name}={value}" for name, value in options.items())]
        variables = {"HOME": folder, "TMPDIR": folder, "WEED_MASTER_VOLUME_GROWTH_COPY_1": "1"}
        with subprocess.Popen(command, cwd=folder, env=variables, stdout=log, stderr=log) as process:
            try:
                deadline = time.monotonic() + STARTUP_SECONDS
                while not server.takes_files():
                    assert process.poll() is None and time.monotonic() < deadline, Path(folder, "log").read_text()
                    time.sleep(0.2)
                yield server
            finally:
                process.kill()
                for port in server.ports.values():  # No option moves these.
                    for left in Path("/tmp").glob(f"seaweedfs-*-grpc-{port}.sock"):
                        left.unlink()
