"""The errors that mwuflow raises on purpose."""

from collections.abc import Sequence


class InputError(ValueError):
    """A file, graph or option that cannot be used: where, why, and what to do about it."""

    def __init__(self, cause: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(cause, file, line)
        self.cause, self.file, self.line = cause, file, line
        if " --" in cause:  # a note shows in tracebacks, but not in the command's message
            self.add_note("In Python, an option such as --default-capacity is default_capacity=.")

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.file, f"line {self.line}" if self.line else None]))
        return f"{place}: {self.cause}" if place else self.cause


class UnknownEnds(InputError):
    """A table in which it is not clear which two columns are the ends of an edge."""

    def __init__(
        self,
        cause: str,
        file: str | None = None,
        line: int | None = None,
        columns: Sequence[str] = (),
    ) -> None:
        super().__init__(cause, file, line)
        self.columns = list(columns)


class InputWarning(UserWarning):
    """Input that is used as it stands, but may not be what was meant."""


class CertificateError(Exception):
    """An answer whose flow or cut does not prove what it claims."""
