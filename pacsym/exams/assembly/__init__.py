"""Stage 5: the choice of the exercises, and each student's paper."""
