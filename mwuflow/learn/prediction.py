"""The online learning game: label each query nearly as well as the best hypothesis does."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np

from mwuflow.learn.learners import hedge
from mwuflow.learn.protocols import Learner, Seed

Hypothesis = Callable[[Any], Any]
PredictionLoss = Callable[[Any, Any], float]  # of a prediction and a label


def mistake(prediction: Any, label: Any) -> float:
    return float(prediction != label)


class Player(Protocol):
    def expect(self, query: Any) -> float:
        """The mean of its prediction: what an enemy who knows the player can work out."""

    def predict(self, query: Any) -> Any: ...

    def observe(self, query: Any, label: Any) -> None: ...


class Experts:
    """Follow one hypothesis, drawn from the distribution of a learner on the simplex.

    The expected loss is linear in that distribution, so the learner's bound holds in expectation;
    for losses in [−1, 1], drawing adds at most √(2T ln(1/δ)) with probability 1 − δ. Without
    `randomised` it follows the likeliest hypothesis, and Cover's enemy defeats it.
    """

    def __init__(
        self,
        hypotheses: Sequence[Hypothesis],
        learner: Learner | None = None,
        loss: PredictionLoss = mistake,
        *,
        randomised: bool = True,
        seed: Seed = None,
    ) -> None:
        self._hypotheses, self._loss, self._randomised = hypotheses, loss, randomised
        self.learner, self._rng = learner or hedge(len(hypotheses)), np.random.default_rng(seed)

    def __repr__(self) -> str:
        return f"<Experts: {len(self._hypotheses):,} under {self.learner!r}>"

    def expect(self, query: Any) -> float:
        if not self._randomised:
            return self.predict(query)
        return float(self.learner.point @ [guess(query) for guess in self._hypotheses])

    def predict(self, query: Any) -> Any:
        odds = self.learner.point
        chosen = self._rng.choice(len(odds), p=odds) if self._randomised else odds.argmax()
        return self._hypotheses[int(chosen)](query)

    def observe(self, query: Any, label: Any) -> None:
        self.learner.update([self._loss(guess(query), label) for guess in self._hypotheses])


class Score(NamedTuple):
    loss: float  # the player's, in total
    best_loss: float  # that of the best hypothesis

    @property
    def regret(self) -> float:
        return self.loss - self.best_loss


def online_game(
    player: Player,
    queries: Iterable[Any],
    labels: Iterable[Any] | Callable[[Any, float], Any],
    hypotheses: Sequence[Hypothesis],
    loss: PredictionLoss = mistake,
) -> Score:
    """`labels` is a sequence, or an enemy that sees the query and the expected prediction."""
    script = None if callable(labels) else iter(labels)
    own, theirs = 0.0, np.zeros(len(hypotheses))
    for query in queries:
        label = labels(query, player.expect(query)) if callable(labels) else next(script, script)  # type: ignore[arg-type]
        if script is not None and label is script:
            raise ValueError("there are fewer labels than queries")
        own += loss(player.predict(query), label)
        theirs += [loss(guess(query), label) for guess in hypotheses]
        player.observe(query, label)
    return Score(own, float(theirs.min()))
