"""What is worth knowing of the terms in a goal: at which points, and of which pairs."""
