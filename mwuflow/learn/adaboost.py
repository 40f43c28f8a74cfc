"""AdaBoost: Hedge over the examples, against a weak learner.

An example loses weight when it is classified correctly. A hypothesis with weighted error e gets the
vote α = ½ ln((1 − e)/e), and the training error is at most the product of all 2√(e(1 − e)).
"""

from __future__ import annotations

import copy
import math
from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from mwuflow.arrays import Floats
from mwuflow.learn import checks
from mwuflow.learn.boosting import Reply, boost
from mwuflow.learn.learners import hedge

Classifier = Callable[[Any], Any]  # from examples to a sign, ±1, for each
WeakLearner = Callable[[Any, Floats, Floats], Classifier]  # of examples, their signs and weights


class Ensemble(NamedTuple):
    """Hypotheses that vote, each with its weight."""

    classes: Any  # the labels that the signs −1 and 1 stand for
    classifiers: list[Classifier]
    votes: list[float]
    errors: list[float]

    def margins(self, examples: Any) -> Floats:
        pairs = zip(self.votes, self.classifiers, strict=True)
        return sum((vote * np.asarray(h(examples)) for vote, h in pairs), np.zeros(len(examples)))

    def predict(self, examples: Any) -> Any:
        return self.classes[(self.margins(examples) > 0).astype(int)]

    @property
    def error_bound(self) -> float:
        """On the training examples."""
        return math.prod(2 * math.sqrt(e * (1 - e)) for e in self.errors)


class Stump(NamedTuple):
    feature: int
    threshold: float
    sign: float  # above the threshold

    def __call__(self, examples: Any) -> Floats:
        above = np.asarray(examples, float)[:, self.feature] > self.threshold
        return np.where(above, self.sign, -self.sign)


def decision_stump(examples: Any, signs: Floats, weights: Floats) -> Stump:
    """The threshold on one feature that has the least weighted error."""
    table = np.asarray(examples, float)
    if table.ndim != 2 or not table.size or not np.isfinite(table).all():
        raise ValueError("stumps need a matrix of finite numbers, with one row for each example")
    order = np.argsort(table, axis=0)
    values, signed = np.take_along_axis(table, order, 0), (signs * weights)[order]
    edge = signed.sum(axis=0) - 2 * (np.cumsum(signed, axis=0) - signed)  # splitting below each row
    edge[1:][values[1:] == values[:-1]] = 0
    row, feature = np.unravel_index(np.abs(edge).argmax(), edge.shape)
    below, above = values[row - 1, feature], values[row, feature]
    middle = min(below / 2 + above / 2, np.nextafter(above, below)) if row else -math.inf
    return Stump(int(feature), float(middle), math.copysign(1, edge[row, feature]))


def adaboost(
    examples: Any, labels: ArrayLike, weak_learner: Any = decision_stump, rounds: int = 50
) -> Ensemble:
    """For two classes. The weak learner is a function as `decision_stump` is, or an estimator with
    `fit(X, y, sample_weight=)` and `predict`. It stops early at an error of 0 or ½."""
    checks.positive(rounds=rounds)
    classes, index = np.unique(np.asarray(labels), return_inverse=True)
    if len(classes) != 2 or np.shape(labels) != (len(examples),):
        raise ValueError("adaboost needs one label for each example, and exactly two classes")
    signs = 2.0 * index - 1
    learn = _from_estimator(weak_learner) if hasattr(weak_learner, "fit") else weak_learner

    def oracle(weights: Floats) -> Reply:
        classifier = learn(examples, signs, weights)
        said = checks.vector(classifier(examples), len(signs), "the weak learner's prediction")
        if (np.abs(said) != 1).any():
            raise ValueError("the weak learner must predict -1 or 1")
        error = float(weights @ (said != signs))
        weight = math.log((1 - error) / error) if 0 < error < 0.5 else 0.0
        return Reply((said == signs).astype(float), (classifier, error), weight)

    found = Ensemble(classes, [], [], [])
    for step in islice(boost(hedge(len(signs), 1.0), oracle), rounds):
        classifier, error = step.reply.answer
        if error >= 0.5 - 1e-12:
            break
        found.classifiers.append(classifier)
        found.errors.append(error)
        found.votes.append(step.reply.weight / 2 if error else 1 + sum(found.votes))
        if error == 0:
            break
    return found


def _from_estimator(estimator: Any) -> WeakLearner:
    def learn(examples: Any, signs: Floats, weights: Floats) -> Classifier:
        fitted = copy.deepcopy(estimator)
        fitted.fit(examples, signs, sample_weight=np.array(weights))
        return fitted.predict

    return learn
