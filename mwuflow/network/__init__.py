"""Networks: nodes, edges, attributes and capacities. Knows nothing of solvers."""
