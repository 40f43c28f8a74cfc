"""`mwuflow regret`: learners against an enemy, each beside its guarantee."""

import math
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

import mwuflow
from mwuflow.cli import figures
from mwuflow.cli.options import AsJson, Encoding, Sheet, known
from mwuflow.cli.output import Row, aligned, say, say_json
from mwuflow.cli.progress import status
from mwuflow.errors import InputError

if TYPE_CHECKING:
    from mwuflow.learn.contest import Curve

USUAL_LEARNERS = ["hedge", "online_gradient_descent", "adagrad", "follow_the_leader"]
MOST_LOSSES = 20_000_000  # rounds times experts
_ENEMIES = "stochastic (default), switching, against_the_leader, cover or heavier_half."


def regret(
    learner: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Repeat for several, such as hedge or exp3; or 'all'."),
    ] = None,
    enemy: Annotated[str | None, Option(metavar="NAME", help=_ENEMIES)] = None,
    losses: Annotated[
        str | None, Option(metavar="FILE", help="A CSV: a row a round, a column an expert.")
    ] = None,
    experts: Annotated[int | None, Option(min=2, metavar="N", help="Default: 8.")] = None,
    rounds: Annotated[
        int | None, Option(min=1, max=10**6, metavar="T", help="Default: 1000.")
    ] = None,
    seed: Annotated[int, Option(min=0, metavar="N", help="For random enemies and learners.")] = 0,
    plot: Annotated[
        str | None, Option(metavar="FILE", help="Draw regret and bound as .png, .svg or .pdf.")
    ] = None,
    encoding: Encoding = None,
    sheet: Sheet = None,
    as_json: AsJson = False,
) -> None:
    """Play online learners against an enemy or a table of losses, and show regret and bound."""
    from mwuflow.learn import contest

    if plot is not None:
        from mwuflow.plot.files import check_plottable

        check_plottable(plot, losses)
    everyone = "all" in (learner or ())
    names = list(contest.LEARNERS) if everyone else learner or USUAL_LEARNERS
    names = [known(name, contest.LEARNERS, "learner") for name in names]
    table = None
    if losses is None:
        enemy = known(enemy or "stochastic", contest.ENEMIES, "enemy")
        setting = contest.Setting(experts or 8, rounds or 1000, seed)
    elif enemy or experts:
        raise InputError("--losses settles the enemy and the experts: leave out those options")
    else:
        from mwuflow.formats.tables.losses import read_losses

        table = read_losses(losses, encoding, sheet)[:rounds]
        setting = contest.Setting(table.shape[1], len(table), seed, float(abs(table).max()) or 1)
        if "exp3" in names and not (table.min() >= 0 and table.max() <= 1):
            if not everyone:
                raise InputError("exp3 needs losses between 0 and 1: scale them", losses)
            names.remove("exp3")
    if setting.rounds * setting.experts > MOST_LOSSES:
        raise InputError(f"rounds times experts may be {MOST_LOSSES:,} at most")

    curves = {}
    for name in names:
        opponent = contest.ENEMIES[enemy](setting) if enemy else table
        promised = not (name in contest.RANDOMISED and enemy in contest.ADAPTIVE)
        with status(f"Playing {name}"):
            player = contest.LEARNERS[name](setting)
            curves[name] = contest.regret_curve(player, opponent, setting.rounds, promised)
    title = f"{setting.rounds:,} rounds with {setting.experts:,} experts, against {enemy or losses}"
    if plot is not None:
        with status("Drawing"):
            mwuflow.plot.regret(curves, plot, title=title)
    if as_json:
        records = [_record(name, curve) for name, curve in curves.items()]
        return say_json({"experts": setting.experts, "rounds": setting.rounds, "learners": records})
    rows: list[Row] = [("Learner", "Loss", "Regret", "Bound", "")]
    rows += [_row(name, curve, name in contest.RANDOMISED) for name, curve in curves.items()]
    say([title, "", *aligned(rows, right=[1, 2, 3])])


def _record(name: str, curve: "Curve") -> dict[str, Any]:
    bound = float(curve.bound[-1])
    limit = bound if bound < math.inf else None
    return {"name": name, "loss": curve.loss, "regret": float(curve.regret[-1]), "bound": limit}


def _row(name: str, curve: "Curve", randomised: bool) -> Row:
    _, loss, suffered, bound = _record(name, curve).values()
    if bound is None:
        return name, figures.rounded(loss), figures.rounded(suffered), "none", ""
    limit = figures.bounds(0, bound, 1)[1]
    return (
        name,
        figures.rounded(loss),
        figures.rounded(suffered),
        limit,
        "in expectation" * randomised,
    )
