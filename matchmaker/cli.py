"""The `matchmaker` command."""

import os
import sys

from django.core.management import execute_from_command_line
from django.db import DatabaseError, connection

from matchmaker.processes import exit_with_parent


def main() -> None:
    exit_with_parent()
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "matchmaker.settings")
    try:
        execute_from_command_line()
    except DatabaseError:
        if "migrate" not in sys.argv[1:2] and (hint := _database_hint()):
            sys.exit(hint)
        raise


def _database_hint() -> str | None:
    from django.db.migrations.executor import MigrationExecutor

    try:
        connection.close()
        executor = MigrationExecutor(connection)
    except DatabaseError as error:
        return f"The database cannot be reached: {error}"
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return "The database is not set up for this version yet. Run the `migrate` command first."
    return None
