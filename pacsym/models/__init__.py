"""Finite classes, the learners of the lectures, and exhaustive checks of both."""
