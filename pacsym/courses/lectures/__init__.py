"""The lectures of Haddad, on PAC learning and boosting, and of Giraud, on classification."""

from pathlib import Path

from pacsym.course import Course
from pacsym.files import shipped_derivations

HADDAD, GIRAUD, SHARPER = (shipped_derivations() / folder for folder in ("haddad", "giraud", "sharper"))
PHRASES = Path(__file__).with_name("phrases")

COURSE = Course(
    "the two lectures",
    derivations=(HADDAD, GIRAUD),
    functions={"g": HADDAD / "g_iterates.deriv"},
    checks=f"{__name__}.checks:CHECKS",
    learners=f"{__name__}.scenarios:LEARNERS",
    bounds=f"{__name__}.bounds:BOUNDS",
    stories=f"{__name__}.exams.stories:STORIES",
    kinds=f"{__name__}.exams:KINDS",
)
