"""A JupyterLab on loopback that shares nothing with the user's own."""

import json
import os
import secrets
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import psutil

from tests.courses import BIN

PATIENCE = 180  # Seconds. Only a failing test waits this long.
QUIET = {"fetchNews": "false", "checkForUpdates": False}
OPTIONS = [
    "--no-browser",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--ServerApp.jpserver_extensions=jupyter_lsp=False",
]


@dataclass(frozen=True)
class Server:
    address: str
    token: str

    def open(self, page, path=""):
        # Given to a page of Formgrader's, the token would log in to that page alone.
        assert page.request.get(f"{self.address}api/me?token={self.token}").ok
        page.goto(self.address + path)


@contextmanager
def jupyterlab(arguments, folder, home):
    """Run `python *arguments` in `folder`, with Jupyter's own files in `home`."""
    settings = home / "config/lab/user-settings/@jupyterlab/apputils-extension"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "notification.jupyterlab-settings").write_text(json.dumps(QUIET))
    token, log = secrets.token_hex(), home / "server.log"
    own = {
        f"JUPYTER_{kind.upper()}_DIR": str(home / kind) for kind in ("config", "data", "runtime")
    }
    own |= {
        "IPYTHONDIR": str(home / "ipython"),
        "JUPYTER_TOKEN": token,
        "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}",  # As the Makefile sets it.
    }
    with log.open("w") as output:
        process = psutil.Popen(
            [BIN / "python", *arguments, *OPTIONS],
            cwd=folder,
            env=os.environ | own,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        yield Server(_address(process, home / "runtime"), token)
    finally:
        _stop(process)
        print(log.read_text())  # Shown if a test fails.


def _address(process, runtime):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(FileNotFoundError, json.JSONDecodeError):
            return json.loads((runtime / f"jpserver-{process.pid}.json").read_text())["url"]
        time.sleep(0.1)
    raise RuntimeError("JupyterLab did not start.")


def _stop(process):
    with suppress(psutil.NoSuchProcess):
        family = [process, *process.children(recursive=True)]
        process.terminate()
        for survivor in psutil.wait_procs(family, timeout=20)[1]:
            survivor.kill()
