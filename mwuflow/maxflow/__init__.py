"""Maximum flow: the boosting methods, and the bounds that certify what they find."""
