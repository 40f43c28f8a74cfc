"""Files. Each graph format has one reader, from a `Text` to a `Network`; `saving` has writers."""

from mwuflow.formats.registry import FORMATS, read

__all__ = ["FORMATS", "read"]
