"""The cheapest of the maximum flows, and the node prices that prove it."""
