"""PostgreSQL, Redis and S3 servers that are thrown away.

`python -m tests.services [pytest arguments]` runs the tests on the first two.
"""

import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from shutil import chown

import httpx
import psycopg

from tests.servers import PATIENCE, ROOT, free_port, listening, program, wait_for


class Service:
    """A server on a port of its own, which keeps its port and its data over `stop` and `start`."""

    stop_signal = signal.SIGTERM
    user = None

    def __enter__(self):
        self.scratch = tempfile.TemporaryDirectory(prefix="matchmaker-service-")
        self.folder, self.port = Path(self.scratch.name), free_port()
        self.prepare()
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        self.scratch.cleanup()

    def prepare(self):
        pass

    def answers(self):
        return listening(self.port)

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(self.command(), cwd=self.folder, user=self.user, **quiet)
        wait_for(lambda: self.process.poll() is not None or self.answers(), type(self).__name__)
        assert self.process.poll() is None, f"{self.command()} did not start."

    def stop(self):
        self.process.send_signal(self.stop_signal)
        self.process.wait()


class Redis(Service):
    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return [program("redis-server"), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]


class S3(Service):
    """moto's stand-in for S3."""

    def command(self):
        return [sys.executable, "-m", "moto.server", "--host=127.0.0.1", f"--port={self.port}"]

    def new_bucket(self):
        """The environment that makes an installation use it."""
        url, name = f"http://127.0.0.1:{self.port}", f"bucket-{os.urandom(4).hex()}"
        httpx.put(f"{url}/{name}", trust_env=False, timeout=PATIENCE).raise_for_status()
        return {
            "MATCHMAKER_S3_BUCKET": name,
            "AWS_ENDPOINT_URL": url,
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }


class PostgreSQL(Service):
    stop_signal = signal.SIGINT  # does not wait for clients
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root

    @property
    def url(self):
        return f"postgres://matchmaker@127.0.0.1:{self.port}/postgres"

    def new_database(self):
        name = f"test_{os.urandom(4).hex()}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{self.url.rpartition('/')[0]}/{name}"

    def prepare(self):
        debian = map(str, sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True))
        initdb = program("initdb", path=os.pathsep.join([*debian, os.environ["PATH"]]))
        self.postgres = Path(initdb).resolve().with_name("postgres")
        if self.user:
            chown(self.folder, self.user)
        options = [
            "--username=matchmaker",
            "--auth=trust",
            "--encoding=UTF8",
            "--locale=C.UTF-8",
            "--no-sync",
        ]
        subprocess.run(
            [initdb, *options, "."], cwd=self.folder, user=self.user, capture_output=True, check=True
        )

    def command(self):
        options = ["--listen_addresses=127.0.0.1", "--unix_socket_directories=", "--fsync=off"]
        return [self.postgres, "-D", self.folder, f"--port={self.port}", *options]

    def answers(self):
        try:
            psycopg.connect(self.url).close()
        except psycopg.OperationalError:
            return False
        return True


if __name__ == "__main__":
    with PostgreSQL() as database, Redis() as broker:
        servers = {"TEST_DATABASE_URL": database.url, "TEST_REDIS_URL": broker.url}
        pytest = [sys.executable, "-m", "pytest", *sys.argv[1:]]
        sys.exit(subprocess.call(pytest, cwd=ROOT, env=os.environ | servers))
