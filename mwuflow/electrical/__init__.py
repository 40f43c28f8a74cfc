"""Electrical flows, and the Laplacian solvers behind them."""
