"""Rigorous evaluation of vectors and matrices, of functions of them, and of sets of them."""
