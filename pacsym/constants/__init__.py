"""Thresholds, best constants and bounds: a query is posed, an answer guessed, proved and put in words."""
