"""Real processes for tests."""

import os
import shutil
import socket
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from matchmaker.ops.running import answers
from matchmaker.processes import COMMAND, PARENT

ROOT = Path(__file__).parent.parent
PATIENCE = 180  # seconds; generous, because only a failing test ever waits that long


def missing(reason):
    """Skip the test, except in CI, which must have everything."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def program(*names, path=None):
    """The first of these programs that is installed."""
    found = next(filter(None, (shutil.which(name, path=path) for name in names)), None)
    return found or missing(f"{names[0]} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_for(condition, what="the condition", seconds=PATIENCE):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Waited {seconds} seconds for {what}."
        time.sleep(0.05)
    return value


def alive(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Running:
    """A `matchmaker` command in the background. It ends with the test run, however that ends."""

    def __init__(self, *arguments, log, env=None):
        self.log = log
        with log.open("w") as output:
            self.process = psutil.Popen(
                [*COMMAND, *map(str, arguments)],
                env={**os.environ, **(env or {}), PARENT: str(os.getpid())},
                cwd=ROOT,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
            )

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.kill()
        print(self.output)  # pytest shows it when the test fails

    @property
    def output(self):
        return self.log.read_text()

    def wait_until(self, condition, what):
        def holds():
            assert self.process.poll() is None, f"The process ended before {what}:\n{self.output}"
            return condition()

        return wait_for(holds, what)

    def child(self, command):
        """The descendant that runs `matchmaker <command>`, or None."""
        for process in self.process.children(recursive=True):
            try:
                if process.cmdline()[len(COMMAND) :][:1] == [command]:
                    return process
            except psutil.NoSuchProcess:
                continue
        return None

    def kill(self):
        if self.process.poll() is None:
            family = self.process.children(recursive=True)
            self.process.kill()
            self.process.wait()
            wait_for(lambda: not any(map(alive, family)), "the children to end")


class Served(Running):
    """A real `serve`, or another command that takes a port, once it answers at `url`."""

    def __init__(self, *, log, command="serve", env=None):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__(
            command, "--port", self.port, log=log, env={"MATCHMAKER_WEB_WORKERS": "1", **(env or {})}
        )
        self.wait_until(lambda: answers(self.port), "the server was up")
