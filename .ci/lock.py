"""Write requirements.lock from the environment that runs this, so that what is locked is what was tested.

.venv/bin/python .ci/lock.py            after installing or upgrading a library
.venv/bin/python .ci/lock.py --check    fails if the lock does not satisfy pyproject.toml
"""

import sys
import tomllib
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).resolve().parent.parent
LOCK = ROOT / "requirements.lock"
HEADER = "# Constraints for pip, used by ./run and the Dockerfile. Written by .ci/lock.py.\n"


def needed() -> list[Requirement]:
    """What pyproject.toml asks for, with every extra, and what that asks for in turn."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    found = [Requirement(line) for group in groups for line in group]
    for requirement in found:
        for needs in map(Requirement, distribution(requirement.name).requires or []):
            extras = ["", *requirement.extras]
            applies = not needs.marker or any(needs.marker.evaluate({"extra": extra}) for extra in extras)
            if applies and needs not in found:
                found.append(needs)
    return found


def write() -> None:
    names = sorted({canonicalize_name(requirement.name) for requirement in needed()})
    pins = [f"{name}=={Version(distribution(name).version).public}\n" for name in names]
    LOCK.write_text(HEADER + "".join(pins))


def check() -> None:
    pins = dict(line.split("==") for line in LOCK.read_text().splitlines() if not line.startswith("#"))
    unmet = [
        str(requirement)
        for requirement in needed()
        if not (pin := pins.get(canonicalize_name(requirement.name)))
        or not requirement.specifier.contains(pin, prereleases=True)
    ]
    if unmet:
        sys.exit(f"requirements.lock does not satisfy {', '.join(unmet)}. Run .venv/bin/python .ci/lock.py")


if __name__ == "__main__":
    if "--check" not in sys.argv:
        write()
    check()
