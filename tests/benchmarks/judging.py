"""The independent evaluator as a judge of proofs."""

from pacsym.errors import InternalError
from pacsym.numeric.crosscheck import cross_check


def disagreement(claim, points):
    """How mpmath falsifies the claim at one of the points, or None. Each point has a budget of its own."""
    try:
        for point in points:
            cross_check(claim, [point])
    except InternalError as error:
        return str(error)
    return None
