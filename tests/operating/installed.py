"""Trying an installed Waypost as a new user would: `python -m tests.operating.installed VENV/bin/python`."""

import re
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import requests

PASSWORD = "a long password"
# What the `waypost` script does, for an environment that has the package but not the script.
_WAYPOST = "from importlib.metadata import entry_points as e; e(group='console_scripts')['waypost'].load()()"


def try_out(python, folder, **variables):
    environment = {"PATH": str(folder / "nothing"), "WAYPOST_HOME": str(folder / "home"), **variables}

    @contextmanager
    def serving(*arguments):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        with subprocess.Popen([python, "-u", *arguments], cwd=folder, env=environment, **options) as server:
            try:
                yield server.stdout
            finally:
                server.terminate()

    with requests.Session() as browser:
        browser.trust_env = False  # No proxy.
        with serving("-c", _WAYPOST, "serve", "--port", "0") as output:
            address, link = _printed(output, r"(http://127\.0\.0\.1:\d+)/setup/\S+").group(1, 0)
            csrf = re.search(r'name="csrf-token" content="([^"]+)"', _ok(browser.get(link)).text)[1]
            page = _ok(browser.post(link, {"csrf_token": csrf, "name": "owner", "password": PASSWORD})).text
            secret = subprocess.check_output([python, "-c", _WAYPOST, "token", "owner"], cwd=folder, env=environment)
            token = {"Authorization": b"Bearer " + secret.strip()}
            for asset in re.findall(r'(?:src|href)="(/(?:static|bootstrap)/[^"]+)"', page):
                _ok(browser.get(address + asset))
            for language, script in (("en", "Profile"), ("ko", "[가-힣]"), ("ja", "[ァ-ヶ]")):
                profile = _ok(browser.get(f"{address}/profile", headers={"Accept-Language": language})).text
                assert re.search(f"<h1>{script}", profile), f"The profile is not in {language}."
            assert "<h1" in _ok(browser.get(f"{address}/manual/operations.md")).text
            key = _ok(browser.get(f"{address}/api/v1/processes", headers=token)).json()["items"][0]["key"]
            script = {"steps": [{"start": {"data": {"no_such_field": 1}}, "refused": "invalid_value"}]}
            run = browser.post(f"{address}/api/v1/processes/{key}/dry-runs?version=draft", json=script, headers=token)
            assert _ok(run).json()["passed"], run.text
        with serving("-m", "waitress", "--listen=127.0.0.1:0", "wsgi:app") as output:
            address = _printed(output, r"http://127\.0\.0\.1:\d+")[0]
            assert _ok(browser.get(f"{address}/health")).text == "ok"
            picture = browser.get(f"{address}/api/v1/processes/{key}/export?format=svg&version=draft", headers=token)
            assert "<svg" in _ok(picture).text


def _printed(output, pattern):
    lines = []
    for line in output:
        if found := re.search(pattern, line):
            return found
        lines.append(line)
    raise AssertionError(f"The server ended, saying:\n{''.join(lines)}")


def _ok(response):
    assert response.status_code == 200, f"{response.url}: {response.status_code} {response.text[-2_000:]}"
    return response


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        try_out(Path(sys.argv[1]).absolute(), Path(scratch))
    print("It serves, draws, dry-runs and migrates.")
