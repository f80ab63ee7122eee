"""A backup is one zip file: a manifest, the secret key, every table and every stored file."""

import contextlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import connection, transaction
from django.utils import timezone

from matchmaker.ops import schema, tables

FORMAT = 1
MANIFEST, SECRET_KEY, TABLES, FILES = "manifest.json", "secret_key", "tables/", "files/"


class BackupError(Exception):
    pass


def back_up(path: Path) -> None:
    """Copy the installation as it is at one moment, without holding anybody up."""
    migrations = schema.applied_migrations()
    if not migrations:
        raise BackupError(f"There is nothing to back up: no installation was found in {settings.HOME}.")
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as scratch:
        draft = Path(scratch) / path.name
        draft.touch(0o600)
        with draft.open("wb") as file:
            with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
                _write(archive, migrations)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def stored_files(folder: str = "") -> Iterator[str]:
    try:
        folders, files = default_storage.listdir(folder)
    except FileNotFoundError:
        return
    yield from (f"{folder}{name}" for name in files)
    for name in folders:
        yield from stored_files(f"{folder}{name}/")


def _write(archive: ZipFile, migrations: set[schema.Migration]) -> None:
    every_table = schema.tables_after(migrations)
    # Stored files never change, but come and go. Copying before and after the moment catches both.
    _copy_new_files(archive)
    with _one_moment():
        _copy_new_files(archive)
        for name, table in every_table.items():
            with archive.open(f"{TABLES}{name}.jsonl", "w", force_zip64=True) as member:
                member.writelines(tables.dump(table))
        last_ids = {name: tables.last_id(table) for name, table in every_table.items()}
    manifest = {"format": FORMAT, "made": str(timezone.now()), "migrations": sorted(migrations)}
    archive.writestr(MANIFEST, json.dumps(manifest | {"last_ids": last_ids}))
    archive.writestr(SECRET_KEY, settings.SECRET_KEY)


def _copy_new_files(archive: ZipFile) -> None:
    copied = set(archive.namelist())
    for name in [name for name in stored_files() if FILES + name not in copied]:
        # Photos and vectors do not compress, and a bare ZipInfo stores them as they are.
        with (
            contextlib.suppress(FileNotFoundError),
            default_storage.open(name) as file,
            archive.open(ZipInfo(FILES + name), "w", force_zip64=True) as member,
        ):
            shutil.copyfileobj(file, member)


@contextlib.contextmanager
def _one_moment() -> Iterator[None]:
    """A transaction that sees no later commit, and takes no lock that a writer needs."""
    with contextlib.ExitStack() as stack, connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock
            stack.callback(connection.rollback)
        else:
            stack.enter_context(transaction.atomic())
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        cursor.execute("SELECT COUNT(*) FROM django_migrations")  # the first read fixes the moment
        yield
