"""Online convex optimisation, and boosting an oracle with it. Knows nothing of graphs."""

from mwuflow.learn import enemies
from mwuflow.learn.adaboost import Ensemble, adaboost, decision_stump
from mwuflow.learn.adaptive import (
    adagrad,
    adaptive_ftrl,
    adaptive_mirror_descent,
    ftrl_proximal,
    online_newton_step,
)
from mwuflow.learn.bandits import bandit_gradient_descent, exp3
from mwuflow.learn.boosting import Oracle, Reply, Round, boost
from mwuflow.learn.domains import Ball, Box, Reals, Simplex
from mwuflow.learn.game import History, play, regret
from mwuflow.learn.leaders import follow_the_leader, follow_the_perturbed_leader, ftrl
from mwuflow.learn.learners import (
    hedge,
    lazy_mirror_descent,
    mirror_descent,
    online_gradient_descent,
)
from mwuflow.learn.losses import Loss, absolute, hinge, linear, log_wealth, logistic, squared
from mwuflow.learn.mirror_maps import Entropy, Quadratic, bregman
from mwuflow.learn.offline import Minimum, bfgs, gradient_descent, linear_coupling, newton
from mwuflow.learn.packing import Packing, solve_packing
from mwuflow.learn.prediction import Experts, online_game
from mwuflow.learn.protocols import Domain, Learner, MirrorMap
from mwuflow.learn.zero_sum import Equilibrium, solve_game

__all__ = [
    "Ball", "Box", "Domain", "Ensemble", "Entropy", "Equilibrium", "Experts", "History", "Learner",
    "Loss", "Minimum", "MirrorMap", "Oracle", "Packing", "Quadratic", "Reals", "Reply", "Round",
    "Simplex", "absolute", "adaboost", "adagrad", "adaptive_ftrl", "adaptive_mirror_descent",
    "bandit_gradient_descent", "bfgs", "boost", "bregman", "decision_stump", "enemies", "exp3",
    "follow_the_leader", "follow_the_perturbed_leader", "ftrl", "ftrl_proximal", "gradient_descent",
    "hedge", "hinge", "lazy_mirror_descent", "linear", "linear_coupling", "log_wealth", "logistic",
    "mirror_descent", "newton", "online_game", "online_gradient_descent", "online_newton_step",
    "play", "regret", "solve_game", "solve_packing", "squared",
]  # fmt: skip
