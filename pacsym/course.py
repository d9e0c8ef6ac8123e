"""What a course adds to pacsym, and how the installed ones are found.

A course is a package that names its `Course` in its pyproject.toml:

    [project.entry-points."pacsym.courses"]
    coupons = "coupons:COURSE"

Only an entry point leads to code. A .deriv file or an exam file can name no module.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol, TypeVar

from pacsym.errors import InputError
from pacsym.files import read_text, shipped_derivations

GROUP = "pacsym.courses"


class Named(Protocol):
    @property
    def name(self) -> str: ...


Record = TypeVar("Record", bound=Named)
# A list of records, or "module:NAME" for a list that is imported only when a command needs it.
Part = Sequence[Named] | str


@dataclass(frozen=True)
class Course:
    title: str  # as in "questions from the two lectures"
    derivations: Sequence[Path] = ()  # files or folders, for `check` and `exam` when they are given no path
    functions: Mapping[str, Path] = field(default_factory=dict)  # for `iterate`: the file that defines each
    checks: Part = ()  # of models.checks.FiniteCheck, for `run NAME`
    learners: Part = ()  # of simulation.scenarios.Learner, for `pacsym simulate`
    bounds: Part = ()  # of bounds.catalogue.CatalogueEntry, for `pacsym bound`
    stories: Part = ()  # of exams.kinds.sample_size.Story, for `pacsym exam`
    kinds: Part = ()  # of exams.exercise.QuestionKind, likewise


@cache
def installed_courses() -> dict[str, Course]:
    """By the names of their entry points, in alphabetical order."""
    import tomllib
    from importlib.metadata import entry_points

    references = {point.name: point.value for point in entry_points(group=GROUP)}
    # A checkout may not be installed, or may be newer than the metadata of its editable install.
    if (project := shipped_derivations().with_name("pyproject.toml")).exists():
        references |= tomllib.loads(read_text(project))["project"]["entry-points"][GROUP]
    courses = {}
    for name, reference in sorted(references.items()):
        if not isinstance(course := _imported(name, reference), Course):
            raise _broken(name, f"{reference} is no Course")
        courses[name] = course
    return courses


def course_derivations() -> list[Path]:
    return [Path(path) for course in installed_courses().values() for path in course.derivations]


def course_definition(function: str) -> str | None:
    """What follows `define`, where a course offers a function of this name."""
    for course in installed_courses().values():
        file = course.functions.get(function)
        for line in read_text(file).splitlines() if file else ():
            if line.startswith(f"define {function}("):
                return line.removeprefix("define ")
    return None


def from_courses(part: str, record: type[Record], built_in: Sequence[Record] = ()) -> dict[str, Record]:
    """One part of every course, by name. No record may hide another, since a verdict could then change."""
    found = {item.name: (item, "pacsym") for item in built_in}
    for name, course in installed_courses().items():
        given = getattr(course, part)
        items = _imported(name, given) if isinstance(given, str) else given
        if not isinstance(items, Sequence) or not all(isinstance(item, record) for item in items):
            raise _broken(name, f"its {part} must be a list of {record.__name__}")
        for item in items:
            if item.name in found:
                raise _broken(name, f"'{item.name}' is already among the {part} of {found[item.name][1]}")
            found[item.name] = item, f"the course '{name}'"
    return {key: item for key, (item, _) in found.items()}


def _imported(course: str, reference: str) -> object:
    try:
        return resolve_name(reference)
    except Exception as error:  # another package's code may fail in any way
        raise _broken(course, f"importing {reference} gives {type(error).__name__}: {error}") from error


def _broken(course: str, cause: str) -> InputError:
    return InputError(f"the course '{course}' cannot be used: {cause}", hint="repair or uninstall it")
