"""Networks, results and their proofs. Knows nothing of solvers."""
