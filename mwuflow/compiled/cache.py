"""numba's cache on disk, made so that no state of it can cost more than time.

numba stamps an entry with the kernel's own file, and trusts whatever it reads back. Here the stamp
covers all that the file imports from the package, and each entry is sealed with a checksum.
"""

import functools
import hashlib
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.serialize import dumps

_IMPORT = re.compile(rb"^from (mwuflow[\w.]*) import (\([^)]*|.*)", re.M)


class SealedCache(FunctionCache):
    """Raises RuntimeError if no folder can be written."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = source_stamp(function.__module__)
        self._cache_file = _SealedFile(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(Exception):  # a damaged pickle may raise anything
            return super().load_overload(signature, context)

    def save_overload(self, signature: Any, code: Any) -> None:
        with suppress(OSError):
            super().save_overload(signature, code)


class _SealedFile(IndexDataCacheFile):
    def save(self, key: Any, data: Any) -> None:
        payload = dumps(data)
        super().save(key, (self._seal(key, payload), payload))

    def load(self, key: Any) -> Any:
        seal, payload = super().load(key) or (None, b"")
        return pickle.loads(payload) if seal == self._seal(key, payload) else None

    def _seal(self, key: Any, payload: bytes) -> bytes:
        """With stamp and key: after a failed write, a new index may point at an old entry."""
        return hashlib.sha256(self._source_stamp + repr(key).encode() + payload).digest()

    def _load_index(self) -> dict[Any, str]:
        with suppress(Exception):
            return dict(super()._load_index())
        return {}


@functools.cache
def source_stamp(module: str) -> bytes:
    """A hash of the module, and of every module of the package that it imports, however deep."""
    found, stamp = [module], hashlib.sha256()
    for name in found:
        source, imported = _source(name)
        stamp.update(source)
        found += [other for other in imported if other not in found]
    return stamp.digest()


@functools.cache
def _source(name: str) -> tuple[bytes, list[str]]:
    module: Any = sys.modules[name]
    source, names = module.__loader__.get_data(module.__file__), []
    for home, members in _IMPORT.findall(source):
        names += [home, *(home + b"." + member for member in re.findall(rb"\w+", members))]
    return source, [name for name in dict.fromkeys(map(bytes.decode, names)) if name in sys.modules]
