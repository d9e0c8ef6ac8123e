"""The tactics for goals with sets, maps and distributions."""
