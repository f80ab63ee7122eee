from collections.abc import Iterator
from pathlib import Path
from typing import Any, get_args

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from matchmaker.matching.exporting import COLUMNS, matches_of, visible_people
from matchmaker.matching.lists import Order, Search
from matchmaker.people.models import Purpose
from matchmaker.transfer.outputs import replacing
from matchmaker.transfer.spreadsheets import write_csv


class Command(BaseCommand):
    help = "Write everybody's best matches to a CSV file."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--top", type=int, required=True, metavar="N", help="matches for each person")
        parser.add_argument("--output", type=Path, required=True, metavar="FILE")
        parser.add_argument("--order", choices=get_args(Order), default="best")
        parser.add_argument("--purpose", choices=Purpose.values, default=Purpose.FRIENDS.value)

    def handle(self, *, top: int, output: Path, order: Order, purpose: str, **options: Any) -> None:
        if top < 1:
            raise CommandError("--top must be at least 1.")
        ids = visible_people()

        def rows() -> Iterator[tuple]:
            lists = matches_of(list(ids), Search(purpose, order), top)
            for pk, matches in tqdm(lists, total=len(ids), unit=" people", disable=not options["verbosity"]):
                known = (match for match in matches if match[0] in ids)  # somebody may have just joined
                for rank, (match, score, distance) in enumerate(known, 1):
                    yield ids[pk], ids[match], rank, round(score, 6), round(distance, 6)

        try:
            with replacing(output) as path, path.open("w", newline="", encoding="utf-8") as file:
                write_csv(file, COLUMNS, rows())
        except OSError as error:
            raise CommandError(f"Cannot write {output}: {error.strerror}.") from error
        self.stdout.write(f"Wrote the matches of {len(ids):,} people to {output}.")
        if not ids:
            self.stdout.write("Nobody is visible: invite people, or import them with --visible.")
