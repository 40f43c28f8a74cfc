"""The exact algorithms that presolve and the crossover share. All work on one residual graph."""
