"""Smaller graphs that are worth boosting on before the whole one.

What they find is only a candidate: it is measured in the whole graph like any other, so a shortcut
that misleads costs time and nothing else.
"""
