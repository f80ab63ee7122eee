"""The `matchmaker` command."""

import os
import signal
import sys

from django.core.management import execute_from_command_line
from django.db import DatabaseError, connection

from matchmaker.processes import exit_with_parent

MIGRATING = ("migrate", "serve", "demo", "restore")


def main() -> None:
    exit_with_parent()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "matchmaker.settings")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that a command tidies up, as on Ctrl-C
    try:
        execute_from_command_line()
    except KeyboardInterrupt:
        sys.exit(130)
    except DatabaseError:
        if hint := _database_hint():
            sys.exit(hint)
        raise


def _database_hint() -> str | None:
    from matchmaker.ops.schema import is_migrated  # Django is set up by now

    try:
        connection.close()
        migrated = is_migrated()
    except DatabaseError as error:
        return f"The database cannot be reached: {error}"
    if not migrated and sys.argv[1] not in MIGRATING:
        return "The database is not set up for this version yet. Run the `migrate` command first."
    return None
