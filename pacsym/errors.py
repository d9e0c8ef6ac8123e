"""The errors that pacsym raises."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Place:
    """A position in a user's input. Lines and columns count from 1; 0 means unknown."""

    file: str = ""
    line: int = 0
    column: int = 0

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)


NOWHERE = Place()


class PacsymError(Exception):
    """The base of every error of pacsym."""


class InputError(PacsymError):
    """Bad input: what is wrong, where, and how to mend it."""

    def __init__(self, cause: str, place: Place = NOWHERE, hint: str = "") -> None:
        super().__init__(cause, place, hint)
        self.cause = cause
        self.place = place
        self.hint = hint

    def __str__(self) -> str:
        where = f"{self.place}: " if str(self.place) else ""
        return where + self.cause + (f"; {self.hint}" if self.hint else "")


class WriteError(InputError):
    """The system refused an output, as when the disk is full."""

    @classmethod
    def of(cls, error: OSError, output: str) -> WriteError:
        return cls(f"cannot write it: {error.strerror}", Place(output))


class InternalError(PacsymError):
    """pacsym contradicts itself, as when the cross-check falsifies a proved step."""
