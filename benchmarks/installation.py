"""The product as its users run it: commands and a server, in a home folder of their own."""

import os
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

from matchmaker.processes import COMMAND


class Cost(NamedTuple):
    seconds: float
    gigabytes: float  # the largest of the command's processes, at its peak


@dataclass(frozen=True)
class Installation:
    home: Path

    @property
    def env(self) -> dict[str, str]:
        own = {"MATCHMAKER_HOME": str(self.home), "DJANGO_SETTINGS_MODULE": "matchmaker.settings"}
        return {**os.environ, **own, "DATABASE_URL": "", "REDIS_URL": ""}

    def run(self, *arguments: object) -> Cost:
        started = time.perf_counter()
        command = [*COMMAND, *map(str, arguments), "--verbosity=0"]
        process = subprocess.Popen(command, env=self.env, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise subprocess.CalledProcessError(status, command)
        return Cost(time.perf_counter() - started, usage.ru_maxrss / 2**20)

    def load(self, community: Path) -> Cost:
        self.run("migrate")
        return self.run(
            "import_community", community / "people.csv", community / "friendships.csv", "--visible"
        )

    @contextmanager
    def serve(self) -> Iterator[int]:
        """The port of a real `serve`, once all its processes have started and gone quiet."""
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = [*COMMAND, "serve", f"--port={port}"]
        with subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout
                server.stdout.readline()
                family = psutil.Process(server.pid).children(recursive=True)
                while _busy_share(family) > 0.1:
                    pass
                yield port
            finally:
                server.terminate()


def _busy_share(processes: list[psutil.Process]) -> float:
    """How much of one core the processes use during the next second."""
    before = sum(sum(process.cpu_times()[:2]) for process in processes)
    time.sleep(1)
    return sum(sum(process.cpu_times()[:2]) for process in processes) - before
