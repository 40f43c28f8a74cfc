"""The learners side by side on the simplex, each with its default step for the rounds at hand."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mwuflow.arrays import Floats
from mwuflow.errors import InputError
from mwuflow.learn import adaptive, bandits, enemies, leaders, learners
from mwuflow.learn.domains import Simplex
from mwuflow.learn.game import Enemy, play
from mwuflow.learn.mirror_maps import Entropy, Quadratic

CHECKPOINTS = 100
MOST_IN_FULL = 500


class Setting(NamedTuple):
    experts: int
    rounds: int
    seed: int
    largest: float = 1.0  # of any one loss

    @property
    def simplex(self) -> Simplex:
        return Simplex(self.experts)

    def tuning(self, euclidean: bool = False) -> dict[str, Any]:
        norm = self.largest * (self.experts**0.5 if euclidean else 1)
        return {"horizon": self.rounds, "gradient_bound": norm}


LEARNERS: dict[str, Callable[[Setting], Any]] = {
    "hedge": lambda s: learners.lazy_mirror_descent(Entropy(s.simplex), **s.tuning()),
    "follow_the_leader": lambda s: leaders.follow_the_leader(s.simplex),
    "ftrl": lambda s: leaders.ftrl(Quadratic(s.simplex), **s.tuning(True)),
    "mirror_descent": lambda s: learners.mirror_descent(Entropy(s.simplex), **s.tuning()),
    "lazy_mirror_descent": lambda s: learners.lazy_mirror_descent(
        Quadratic(s.simplex), **s.tuning(True)
    ),
    "online_gradient_descent": lambda s: learners.online_gradient_descent(
        s.simplex, **s.tuning(True)
    ),
    "adaptive_ftrl": lambda s: adaptive.adaptive_ftrl(Entropy(s.simplex), gradient_bound=s.largest),
    "ftrl_proximal": lambda s: adaptive.ftrl_proximal(s.simplex),
    "adaptive_mirror_descent": lambda s: adaptive.adaptive_mirror_descent(s.simplex),
    "adagrad": lambda s: adaptive.adagrad(s.simplex),
    "adagrad_full": lambda s: adaptive.adagrad(s.simplex, full=True),
    "follow_the_perturbed_leader": lambda s: leaders.follow_the_perturbed_leader(
        s.simplex, **s.tuning(), seed=s.seed + 1
    ),
    "exp3": lambda s: bandits.exp3(s.experts, s.rounds, seed=s.seed + 1),
}
RANDOMISED = {"follow_the_perturbed_leader", "exp3"}  # their bounds need an oblivious enemy

ENEMIES: dict[str, Callable[[Setting], Enemy]] = {
    "stochastic": lambda s: enemies.stochastic(np.linspace(0.35, 0.65, s.experts), s.seed),
    "switching": lambda s: enemies.switching(max(1, s.rounds // 7)),
    "against_the_leader": lambda s: enemies.against_the_leader(),
    "cover": lambda s: enemies.cover(),
    "heavier_half": lambda s: enemies.heavier_half(),
}
ADAPTIVE = {"cover", "heavier_half"}


class Curve(NamedTuple):
    """A learner's regret and its bound after each of some rounds, the last among them."""

    rounds: Floats
    regret: Floats
    bound: Floats  # inf where nothing is promised
    loss: float  # in total


def with_hedges_step(name: str, experts: int, eta: float) -> Any:
    """A learner, tuned for the number of rounds at which Hedge's step would be `eta`."""
    rounds = max(1, round(2 * np.log(experts) / eta**2))
    if name == "adagrad_full" and experts > MOST_IN_FULL:
        cause = f"adagrad_full takes {MOST_IN_FULL} experts at most, as a round costs their cube"
        raise InputError(f"{cause}: use adagrad for these {experts:,}")
    if name == "hedge" or experts == 1:
        return learners.hedge(experts, eta)
    return LEARNERS[name](Setting(experts, rounds, seed=0))


def regret_curve(learner: Any, enemy: Any, rounds: int, promised: bool = True) -> Curve:
    """Play a learner on the simplex against an enemy, or a matrix, of linear losses."""
    history = play(learner, enemy, rounds)
    losses = history.gradients
    paid = np.cumsum(np.sum(history.points * losses, axis=1))
    regret = paid - np.cumsum(losses, axis=0).min(axis=1)
    marks = np.unique(
        np.linspace(1, len(paid), CHECKPOINTS if paid.size < 20_000 else 8).astype(int)
    )
    bounds = [learner.regret_bound(losses[:t]) if promised else np.inf for t in marks]
    return Curve(marks, regret[marks - 1], np.array(bounds), float(paid[-1]))
