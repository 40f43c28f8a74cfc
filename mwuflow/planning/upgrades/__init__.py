"""What to upgrade: the cheapest capacity to add, with prices that prove it."""
