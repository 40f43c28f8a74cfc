"""How inner loops run: compiled by numba on first need."""
