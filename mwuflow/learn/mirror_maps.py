"""Mirror maps: how a sum of gradients becomes a point."""

import math
from dataclasses import dataclass

import numpy as np

from mwuflow.arrays import Floats
from mwuflow.learn.domains import Box, Simplex


@dataclass(frozen=True)
class Entropy:
    """ψ(x) = Σ (x ln x − x) / eta. Dual points are log weights, so updates multiply."""

    domain: Simplex | Box
    eta: float

    def to_dual(self, x: Floats) -> Floats:
        return np.log(x) / self.eta

    def to_primal(self, theta: Floats) -> Floats:
        return self.project(theta)[0]

    def project(self, theta: Floats) -> tuple[Floats, Floats]:
        if isinstance(self.domain, Box):
            lower, upper = math.log(self.domain.lower), math.log(self.domain.upper)
            theta = theta.clip(lower / self.eta, upper / self.eta)
            weights = self.eta * theta
            return np.exp(weights, out=weights), theta
        theta = theta - theta.max()
        weights = np.exp(self.eta * theta)
        total = weights.sum()
        return weights / total, theta - math.log(total) / self.eta
