"""Graph files. Each format has one reader, from a `Text` to a `Network`."""

from mwuflow.formats.registry import FORMATS, read

__all__ = ["FORMATS", "read"]
