"""A course's named bounds, worked out from its theorems, as tables and plots."""
