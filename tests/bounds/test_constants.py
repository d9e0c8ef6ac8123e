import pytest

from tests.bounds.reference import ROWS, agrees, reproduce


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row["id"])
def test_reference_value_is_reproduced(row):
    low, high, verdict = reproduce(row, prove_slow_rows=False)
    assert agrees(row, low, high)
    assert verdict == "proved" or (verdict is None and "command" not in row)
