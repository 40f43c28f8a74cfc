"""The exact solver: for eps = 0, and the safety net under the boosting methods."""
