"""The tactics for goals with vectors and matrices."""
