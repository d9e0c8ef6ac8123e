"""From nodes to terms."""
