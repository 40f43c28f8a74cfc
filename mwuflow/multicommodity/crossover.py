"""The crossover for paths: from Hedge's nearly best routing to the best.

Hedge has found nearly all the paths that matter, and the lanes that may fill. A linear program over
just those is small. Each demand travels on its main path, and a variable moves some of it to
another. Lanes that the answer overloads join the program, and so do paths that are shorter under
its prices, until there are none. The prices are then zero on every lane that does not bind.
"""

import math
from collections.abc import Callable, Iterator

import numpy as np

from mwuflow.compiled.threads import checkpoint
from mwuflow.multicommodity.goals import Growth
from mwuflow.multicommodity.oracle import Priced, Routed, priced, routed
from mwuflow.multicommodity.program import LEAP, Program, incidence
from mwuflow.multicommodity.result import Routing
from mwuflow.multicommodity.routes import Routes
from mwuflow.tuning import TUNING
from mwuflow.watch import Watch

_ZOOM = 1e4  # on what is left when a tiny share was rounded
_NUDGE = 1e-7  # of the mean distance: enough to choose the roomier of two paths that tie


def crossover(
    routes: Routes, goal: Growth, watch: Watch, affordable: Callable[[int], bool] = bool
) -> Iterator[Routed | Priced]:
    """Ends when the program has nothing more to take in, or its size is not `affordable`."""
    now, watched = routed(routes, goal), np.zeros(len(goal.limited), bool)
    multiple, zoom = now.fit.multiple or 1.0, 1.0
    while multiple < math.inf:
        checkpoint()
        watched |= multiple * now.load > TUNING.watched_load[goal.builds] * goal.capacity
        whole = Routing.joined(routes.routings)
        program = Program(whole, incidence(whole, routes.slot, watched), routes.amount)
        if not affordable(program.size):
            return
        if (answer := program.solve(goal, watched, multiple, zoom, watch.seconds_left)) is None:
            return checkpoint()
        (multiple, amount, price), near = answer, multiple
        routes.take(whole._replace(amount=amount))
        yield (now := routed(routes, goal))
        fullness = np.minimum(multiple * now.load / goal.scale, 1)
        nudge = (0.01 + fullness**8) / goal.scale
        mean = float((price * now.load).sum())
        nudge *= _NUDGE * mean / ((nudge * now.load).sum() or 1)
        size, margin = routes.size, 100 * _NUDGE * mean / routes.amount.sum()
        yield priced(routes, goal, goal.allowed(price + nudge), margin, keep=True)
        overloaded = (multiple * now.load > goal.capacity)[~watched].any()
        if routes.size == size and not overloaded and multiple < 0.99 * LEAP * near:
            yield (last := priced(routes, goal, price, 1e-4 * _NUDGE * margin, keep=True))
            if routes.size == size:
                if zoom > 1 or math.isclose(now.fit.merit, last.bound, rel_tol=1e-12):
                    return
                zoom = _ZOOM
