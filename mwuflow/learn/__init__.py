"""Online convex optimisation, and boosting an oracle with it. Knows nothing of graphs."""

from mwuflow.learn.boosting import Reply, Round, boost
from mwuflow.learn.domains import Box, Simplex
from mwuflow.learn.learners import hedge, mirror_descent
from mwuflow.learn.mirror_maps import Entropy
from mwuflow.learn.protocols import Learner

__all__ = [
    "Box",
    "Entropy",
    "Learner",
    "Reply",
    "Round",
    "Simplex",
    "boost",
    "hedge",
    "mirror_descent",
]
