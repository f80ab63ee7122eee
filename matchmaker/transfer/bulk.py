"""Writing many rows from plain tuples. Model instances would cost ten times as much."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

from django.db import connection
from django.db.models import Field, Model


def insert(model: type[Model], names: Sequence[str], rows: Iterable[tuple]) -> None:
    """Add rows, whose values are as the database takes them. Other fields get their defaults."""
    given = _fields(model, names)
    others = [field for field in model._meta.concrete_fields if field not in given and not field.primary_key]
    blank = model()
    defaults = tuple(field.get_db_prep_save(field.pre_save(blank, add=True), connection) for field in others)
    table = f"{_quoted(model._meta.db_table)} ({', '.join(_quoted(f.column) for f in given + others)})"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if connection.vendor == "postgresql":
            with cursor.copy(f"COPY {table} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row + defaults)
        else:
            marks = ", ".join(["%s"] * len(given + others))
            cursor.cursor.executemany(
                f"INSERT INTO {table} VALUES ({marks})", (row + defaults for row in rows)
            )


def _fields(model: type[Model], names: Sequence[str]) -> list[Field]:
    return [cast(Field, model._meta.get_field(name)) for name in names]


def _quoted(name: Any) -> str:
    return connection.ops.quote_name(name)
