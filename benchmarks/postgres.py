"""The database way: the same vectors and deal-breakers in PostgreSQL, ranked by pgvector."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import psycopg
from django.utils import timezone
from pgvector.psycopg import register_vector

from matchmaker.matching.eligibility import Objection, Rules
from matchmaker.people.ages import day_number

# Generous, so that the table and its index stay in memory.
SETTINGS = "-c shared_buffers=3GB -c maintenance_work_mem=3GB -c work_mem=64MB -c fsync=off -c jit=off"

COLUMNS = {
    "row": "int4", "seeks": "bool", "age": "int4", "gender": "int4",
    "x": "float4", "y": "float4", "z": "float4",
    "min_age": "int4", "max_age": "int4", "max_chord": "float4", "genders": "int4[]", "embedding": "vector",
}  # fmt: skip
APART = "sqrt((x - %(x)s) * (x - %(x)s) + (y - %(y)s) * (y - %(y)s) + (z - %(z)s) * (z - %(z)s))"
THEY_ACCEPT = [
    "seeks",
    "row <> ALL(%(taken)s)",
    "(min_age IS NULL OR %(age)s::int BETWEEN min_age AND max_age)",
    "(genders IS NULL OR %(gender)s::int = ANY(genders))",
    f"(max_chord IS NULL OR {APART} <= max_chord)",
]
I_ACCEPT = {
    "min_age": "age BETWEEN %(min_age)s AND %(max_age)s",
    "genders": "gender = ANY(%(genders)s)",
    "max_chord": f"{APART} <= %(max_chord)s",
}


@contextmanager
def postgres(programs: Path) -> Iterator[psycopg.Connection]:
    """A new server on a socket of its own, from the programs of a PostgreSQL that has pgvector."""
    with tempfile.TemporaryDirectory() as folder:
        user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
        if user:
            shutil.chown(folder, user)

        def run(program: str, *arguments: str) -> None:
            command = [str(programs / program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, stdout=subprocess.DEVNULL)

        run("initdb", "--auth=trust", "--username=postgres")
        run("pg_ctl", "-l", "log", "-o", f"-h '' -k {folder} {SETTINGS}", "start")
        try:
            with psycopg.connect(host=folder, user="postgres", autocommit=True) as connection:
                connection.execute("CREATE EXTENSION vector")
                register_vector(connection)
                yield connection
        finally:
            run("pg_ctl", "-m", "immediate", "stop")


class Peer:
    """A table of people. It knows the deal-breakers of generated communities: age, gender, distance."""

    def __init__(
        self, connection: psycopg.Connection, rules: Rules, vectors: np.ndarray, genders: np.ndarray
    ):
        """`genders` holds each person's gender as a trait number."""
        self.connection, self.rules, self.vectors, self.genders = connection, rules, vectors, genders
        self.today = day_number(timezone.localdate())
        types = COLUMNS | {"embedding": f"vector({vectors.shape[1]}) STORAGE PLAIN"}
        connection.execute("DROP TABLE IF EXISTS people")
        connection.execute(f"CREATE TABLE people ({', '.join(map(' '.join, types.items()))})")
        with connection.cursor().copy("COPY people FROM STDIN WITH (FORMAT BINARY)") as copy:
            copy.set_types(list(COLUMNS.values()))
            for row in range(len(vectors)):
                person = self._person(row)
                copy.write_row([person[column] for column in COLUMNS])
        connection.execute("VACUUM ANALYZE people")

    def nearest(self, row: int, count: int) -> list[int]:
        asker = self._person(row)
        asker["taken"] = [row, *self.rules.friends.row(row)["row"].tolist()]
        rules = THEY_ACCEPT + [rule for column, rule in I_ACCEPT.items() if asker[column] is not None]
        query = f"SELECT row FROM people WHERE {' AND '.join(rules)} ORDER BY embedding <-> %(embedding)b"
        return [found for (found,) in self.connection.execute(f"{query} LIMIT {count}", asker, prepare=False)]

    def build_hnsw(self) -> None:
        self.connection.execute("CREATE INDEX ON people USING hnsw (embedding vector_l2_ops)")
        self.connection.execute("SET enable_seqscan = off; SET hnsw.iterative_scan = relaxed_order")

    def set_effort(self, ef_search: int, max_scan_tuples: int) -> None:
        self.connection.execute(
            f"SET hnsw.ef_search = {ef_search}; SET hnsw.max_scan_tuples = {max_scan_tuples};"
            " SET hnsw.scan_mem_multiplier = 8"
        )

    def _person(self, row: int) -> dict:
        facts = dict(zip(self.rules.facts.dtype.names or (), self.rules.facts[row].tolist(), strict=True))
        demands = self.rules.demands.row(row)[: facts["demands"]]
        assert (demands["objection"] == Objection.GENDER).all()
        placed = facts["shows_place"] and not np.isnan(facts["x"])
        return {
            "row": row,
            "seeks": facts["visible"] and facts["seeks"],
            "age": (self.today - facts["born"]) // 10_000 if facts["shows_age"] else None,
            **{axis: facts[axis] if placed else None for axis in "xyz"},
            "gender": int(self.genders[row]),
            **{limit: facts[limit] if facts["limits_age"] else None for limit in ("min_age", "max_age")},
            "max_chord": facts["max_chord"] if facts["limits_distance"] else None,
            "genders": demands["trait"].tolist() or None,
            "embedding": self.vectors[row],
        }
