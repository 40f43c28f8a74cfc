"""Optional dependencies."""

from importlib import import_module
from types import ModuleType

from mwuflow.errors import InputError


def require(module: str, extra: str) -> ModuleType:
    """Import a module, or say which extra brings it."""
    try:
        return import_module(module)
    except ImportError:
        package = module.partition(".")[0]
        raise InputError(
            f"this needs {package}. In a clone of mwuflow, run: pip install '.[{extra}]' "
            f"(or anywhere: pip install {package})"
        ) from None
