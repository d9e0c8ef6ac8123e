"""From the rows of a display to chains of relations."""
