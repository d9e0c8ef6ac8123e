"""From what a user types to a claim with one unknown."""
