"""Start `kmlearn lab` as a learner does, and talk to it at the address that it prints."""

import json
import os
import re
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

ADDRESS = re.compile(r"(http://127\.0\.0\.1:\d+)\S*\?token=(\w+)\s")


class Lab:
    def __init__(self, printed):
        self.address = printed[0].strip()
        self.origin, self.token = printed.groups()

    def get(self, url, method="GET", body=None, token=True):
        headers = {"Authorization": f"token {self.token}"} if token else {}
        data = None if body is None else json.dumps(body).encode()
        request = Request(url, data, headers, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return response.read().decode()

    def contents(self, path, **options):
        return json.loads(self.get(f"{self.origin}/api/contents/{path}", **options))


def wait_for_address(process, log):
    deadline = time.monotonic() + 180
    while process.poll() is None and time.monotonic() < deadline:
        if printed := ADDRESS.search(log.read_text(encoding="utf-8")):
            return printed
        time.sleep(0.1)
    raise AssertionError(f"No address was printed:\n{log.read_text(encoding='utf-8')}")


@contextmanager
def running_lab(command, cwd):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        log = Path(home, "log")
        env = os.environ | {"JUPYTER_CONFIG_DIR": home, "JUPYTER_DATA_DIR": home, "PYTHONUTF8": "1"}
        with log.open("wb") as out:
            process = subprocess.Popen(
                [*command, "--no-browser"],
                cwd=cwd,
                env=env,
                stdin=subprocess.DEVNULL,
                stdout=out,
                stderr=out,
            )
        try:
            lab = Lab(wait_for_address(process, log))
            lab.log = log
            try:
                yield lab
            finally:
                lab.get(f"{lab.origin}/api/shutdown", method="POST", body={})
                process.wait(60)
        finally:
            process.kill()
            process.wait()
