"""Draw docs/time-against-size.png from the tables in docs/performance.md."""

import re
from pathlib import Path

from matplotlib.figure import Figure

DOCS = Path(__file__).parents[1] / "docs"
SIZES = [1e6, 8e6]

figure = Figure(figsize=(6.4, 4), layout="constrained")
axes = figure.subplots()
tables = (DOCS / "performance.md").read_text("utf-8").split("## Other graphs")[0]
rows: dict[str, list[list[str]]] = {}
for name, cells in re.findall(r"^\| ([^|]+) \| ([\d.].*) \|$", tables, re.M):
    rows.setdefault(name, []).append(cells.split(" | "))
for name, both in rows.items():
    mean = name.startswith("**")
    lines = [
        (0, "OR-Tools", "C1"),
        (1, "mwuflow, two threads", "C0"),
        (4, "mwuflow, one thread", "C2"),
    ]
    for column, label, colour in lines[: 2 + mean] if len(both) == len(SIZES) else ():
        style = {"lw": 2.5, "marker": "o", "label": label} if mean else {"lw": 0.6, "alpha": 0.4}
        axes.loglog(SIZES, [float(row[column]) for row in both], color=colour, **style)
axes.set(xlabel="Edges", ylabel="Seconds", title="Thin: each family. Thick: geometric mean.")
axes.set_xticks(SIZES, ["1 million", "8 million"])
axes.set_xticks([], minor=True)
axes.legend()
figure.savefig(DOCS / "time-against-size.png", dpi=100)
