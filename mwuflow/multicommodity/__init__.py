"""Maximum concurrent flow: Hedge over shortest paths."""
