"""Tests of whole installations in real processes. One community is trained, and restored wherever needed."""

import os
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
from filelock import FileLock

from tests.services import PostgreSQL, Redis
from tests.system.installation import Installation

PEOPLE = 200
SEED = "import json; from tests.system.seed import seed; print(json.dumps(seed()))"


@pytest.fixture(scope="session")
def backup(tmp_path_factory):
    """A backup of a small demo. Parallel test processes share it."""
    folder = tmp_path_factory.getbasetemp()
    folder = folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder
    path = folder / "community.zip"
    with FileLock(folder / "community.lock"):
        if not path.exists():
            Installation(folder / "original").run("demo", "--people", PEOPLE, "--no-serve")
            original = Installation(folder / "original" / "demo")
            path.with_suffix(".json").write_text(original.python(SEED))
            original.run("export_matches", "--top", 5, "--output", path.with_suffix(".csv"))
            original.run("backup", path)
    return path


@pytest.fixture(scope="session")
def postgresql():
    with PostgreSQL() as server:
        yield server


@pytest.fixture(scope="module", params=["embedded", "servers"])
def stack(request):
    """The default of SQLite and the embedded broker, then PostgreSQL and Redis."""
    with ExitStack() as stack:
        redis = stack.enter_context(Redis()) if request.param == "servers" else None
        database = request.getfixturevalue("postgresql") if redis else None

        def install(home, **env):
            urls = {"database_url": database.new_database(), "redis_url": redis.url} if redis else {}
            return Installation(home, **urls, **env)

        yield SimpleNamespace(name=request.param, install=install)


@pytest.fixture
def site(stack, backup, tmp_path):
    """The community on each stack, with nothing running."""
    return stack.install(tmp_path / "home").restore(backup)
