"""Answers as JSON: the saved solution with its loader, and the concurrent flow."""
