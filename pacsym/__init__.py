"""Checks the proofs in learning-theory lectures and derives their bounds."""

import sys

# Code recurses on terms, a few frames for each of the 400 levels that a reader lets through.
sys.setrecursionlimit(max(sys.getrecursionlimit(), 6000))
