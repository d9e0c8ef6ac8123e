"""Writes a goal as a sum of multiples of facts and of squares. Floats only say which."""
