"""The finite checks that the lectures' derivations run: one module a topic, one function a check."""

from pacsym.courses.lectures.checks import (
    classes,
    conjunctions,
    erm,
    geometry,
    hardness,
    majority,
    networks,
    no_free_lunch,
    recursion,
    risk,
)
from pacsym.models.checks import checks_in

CHECKS = checks_in(
    classes, geometry, networks, no_free_lunch, erm, conjunctions, hardness, majority, recursion, risk
)
