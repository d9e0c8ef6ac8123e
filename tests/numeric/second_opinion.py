"""What mpmath makes of a formula, to set beside the exact evaluator's answer."""

from pacsym.numeric.crosscheck import Evaluator
from pacsym.numeric.mpmath_arithmetic import Meaningless, Unsure
from pacsym.refuter.judge import Status


def second_opinion(formula, world, probing=False):
    try:
        return {True: Status.HOLDS, False: Status.FAILS}.get(Evaluator(world).holds(formula, probing))
    except Meaningless:
        return Status.UNDEFINED
    except Unsure:
        return None
