"""Exact and Arb evaluation, and a separate mpmath evaluator for cross-checks."""
