"""Turn rough flows and potentials into proofs: a conserving flow below, a real cut above."""
