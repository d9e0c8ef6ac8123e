"""Runs a course's learner, and sets its probability of failure beside its bound."""
