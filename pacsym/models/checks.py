"""Finite checks, which courses supply and a .deriv file runs by name."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import ModuleType

from pacsym.errors import NOWHERE, InputError, InternalError, Place

# A number says that so many more cases hold; a string describes a case that fails.
Findings = Iterator[int | str]
Examiner = Callable[..., Findings]


@dataclass(frozen=True)
class CheckOutcome:
    """`cases` counts those examined: all of them, or all up to the first that fails."""

    holds: bool
    statement: str
    size: str
    cases: int
    failing_case: str | None


@dataclass(frozen=True)
class FiniteCheck:
    name: str
    statement: str
    size: str
    limits: dict[str, tuple[object, object]]
    examine: Examiner

    def run(self, larger: bool = False) -> CheckOutcome:
        limits = {name: values[larger] for name, values in self.limits.items()}
        size, cases = self.size.format(**limits), 0
        for finding in self.examine(**limits):
            if isinstance(finding, str):
                return CheckOutcome(False, self.statement, size, cases + 1, finding)
            if type(finding) is not int:  # False would pass for "no more cases", and the check would hold
                raise InputError(f"the check '{self.name}' yields {finding!r}", hint="yield an int or a str")
            cases += finding
        if not cases:
            raise InternalError(f"no case was examined for: {self.statement}")
        return CheckOutcome(True, self.statement, size, cases, None)


def finite_check(size: str, **limits: tuple[object, object]) -> Callable[[Examiner], FiniteCheck]:
    """Makes a check of a generator that examines every case, smallest first. Its docstring is the statement.

    Each limit has its usual value and that for `--larger`. One of them goes to the generator and into `size`:

        @finite_check("n up to {most}", most=(10, 100))
        def below_power(most):
            "n < 2^n."
            for n in range(most + 1):
                yield 1 if n < 2**n else f"n = {n}"
    """

    def check(examine: Examiner) -> FiniteCheck:
        statement = " ".join((examine.__doc__ or examine.__name__).split()).removesuffix(".")
        return FiniteCheck(examine.__name__, statement, size, limits, examine)

    return check


def checks_in(*modules: ModuleType) -> list[FiniteCheck]:
    return [item for module in modules for item in vars(module).values() if isinstance(item, FiniteCheck)]


def check_named(name: str, place: Place = NOWHERE) -> FiniteCheck:
    from difflib import get_close_matches

    from pacsym.course import from_courses

    checks = from_courses("checks", FiniteCheck)
    if name not in checks:
        near = get_close_matches(name, checks, n=1)
        hint = f"did you mean '{near[0]}'?" if near else "'pacsym check' names those of the courses"
        raise InputError(f"there is no finite check named '{name}'", place, hint)
    return checks[name]


def run_check(name: str, larger: bool = False) -> CheckOutcome:
    return check_named(name).run(larger)
