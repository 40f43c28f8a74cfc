"""Hedge over electrical flows, and what turns its rough flows and potentials into proofs."""
