"""Tells which letters are vectors or matrices, and of which sizes, and gives their formulas these types."""
