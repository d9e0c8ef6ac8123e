import pytest

from tests.constants.reference import ROWS, agrees, reproduce

# The two others search in five variables for many seconds. tests/benchmarks/thresholds.py runs them too.
QUICK = [row for row in ROWS if not row["id"].startswith("disagreement-best-constant")]


@pytest.mark.parametrize("row", QUICK, ids=lambda row: row["id"])
def test_reference_value_is_reproduced(row):
    low, high, verdict = reproduce(row)
    assert agrees(row, low, high)
    assert verdict == "proved" or (verdict is None and "command" not in row)
