"""The operators, one record each and one theory a file. Importing the package declares them all."""

from importlib import import_module

# Each builds its definitions from those before it.
for _theory in (
    *("reals", "exponentials", "counting", "sums", "calculus", "probability", "special"),
    *("maps", "sets", "distributions", "matrices", "random_matrices", "convexity", "confidence"),
):
    import_module(f"{__name__}.{_theory}")
