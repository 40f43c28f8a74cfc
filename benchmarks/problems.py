"""Every problem by name, and the groups that the tables use.

The real problems and the shapes come from a folder `shared` beside the repository, if it is there.
"""

import sys
from importlib import import_module
from pathlib import Path

from benchmarks.families import FAMILIES
from benchmarks.more_families import ORDINARY
from benchmarks.roads import ROADS

SHARED = Path(__file__).parents[2] / "shared"


def _shared(module: str) -> dict:
    if not (SHARED / f"{module}.py").exists():
        return {}
    sys.path.append(str(SHARED))
    return getattr(import_module(module), module.upper())


REAL = {name: lambda edges, seed, make=make: make() for name, make in _shared("real").items()}
GROUPS = {"real": REAL, "families": FAMILIES, "roads": ROADS, "shapes": _shared("shapes")}
PROBLEMS = ORDINARY | {name: make for group in GROUPS.values() for name, make in group.items()}
