"""Normal forms, the equations that rewrite them, and the facts of one goal."""
