"""Finite classes, Boolean formulas, point sets and distributions, and checks of every case of them."""
