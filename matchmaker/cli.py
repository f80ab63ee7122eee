"""The `matchmaker` command."""

import os
import sys

from django.core.management import execute_from_command_line

# How one of our processes starts another.
COMMAND = (sys.executable, "-m", "matchmaker")


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "matchmaker.settings")
    execute_from_command_line()
