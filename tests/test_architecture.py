"""Imports point one way, and the manual shows the code as it is."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).parents[1]


def imports(file, inside_functions):
    tree = ast.parse(file.read_text("utf-8"))
    for node in ast.walk(tree) if inside_functions else tree.body:
        if isinstance(node, ast.ImportFrom) and node.module.startswith("mwuflow."):
            yield node.module


def modules():
    for file in ROOT.glob("mwuflow/**/*.py"):
        yield ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"), file


def test_each_part_imports_only_those_above_it_in_the_manual():
    table = re.findall(r"^\| (`.*?) \|", (ROOT / "CONTRIBUTING.md").read_text("utf-8"), re.M)
    parts = [part for cell in table for part in re.findall(r"`(\w+)", cell)]
    for name, file in modules():
        if name not in ("mwuflow", "mwuflow.__main__"):
            allowed = parts[: parts.index(name.split(".")[1]) + 1]
            for other in imports(file, inside_functions=True):
                assert other.split(".")[1] in allowed, f"{name} imports {other}"


def test_no_modules_import_each_other():
    needs = {
        name: [m for m in imports(file, False) if not name.startswith(m)]
        for name, file in modules()
    }
    assert len(list(TopologicalSorter(needs).static_order())) >= len(needs)


def test_the_loops_in_the_manual_are_the_real_ones():
    page = (ROOT / "docs/method.md").read_text("utf-8")
    quotes = re.findall(r"^```py\n# (\S+)\n(.*?)^```", page, re.S | re.M)
    assert len(quotes) == page.count("```py\n") > 1
    for file, quote in quotes:
        assert " ".join(quote.split()) in " ".join((ROOT / file).read_text("utf-8").split())
