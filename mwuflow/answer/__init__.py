"""What a solve returns, and rechecking it. Knows nothing of solvers."""
