"""TNTP road networks and their trips."""
