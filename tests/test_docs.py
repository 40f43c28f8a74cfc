"""Every example in the manual runs, and every link leads somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

import mwuflow
from mwuflow.cli import app, main

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^```(\w*) ?(\S*)\n(.*?)^```", re.S | re.M)
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def run(line, capsys):
    with pytest.raises(SystemExit) as ending:
        main(shlex.split(line)[1:])
    out, err = capsys.readouterr()
    assert not ending.value.code, (line, err)
    return out.splitlines()


def rough(line):
    """Without fractions, whose last digits may differ between processors."""
    return " ".join(re.sub(r"[\d,]+\.\d+", "", line).split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_of_a_page_run_in_order(page, tmp_path, monkeypatch, capsys):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    names = {"__name__": "example"}
    for language, file, text in BLOCK.findall(page.read_text("utf-8")):
        if file:
            Path(file).write_text(text, "utf-8")
            assert language == "csv" or mwuflow.read(file).checked().edge_count
        elif language == "python":
            exec(compile(text, page.name, "exec"), names)
        elif language == "sh":  # .ci/run does the README's installing
            commands = re.findall(r"(?:^|/)(mwuflow .*)", text, re.M)
            assert commands or "pytest" in text
            for line in commands:
                run(line, capsys)
        elif language == "console":
            line, *shown = text.splitlines()
            printed = run(line.removeprefix("$ "), capsys)
            shown = [line for line in shown if not line.startswith(("Time", "..."))]
            assert set(map(rough, shown)) <= set(map(rough, printed))
        else:
            assert language == "py"  # a quotation, which test_architecture holds to the source


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(
        r"\]\(([^)#]*)#?([^)]*)\)", BLOCK.sub("", page.read_text("utf-8"))
    ):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", x).lower().replace(" ", "-") for x in headings]


def test_every_option_is_tabled(capsys):
    page = (ROOT / "docs/choose-options.md").read_text("utf-8")
    for command in app.registered_commands:
        shown = " ".join(run(f"mwuflow {command.callback.__name__} --help", capsys))
        for option in re.findall(r"--(?:no-)?([a-z][a-z-]*)", shown):
            assert re.search(rf"--(no-)?{option}\b", page), option
