"""What follows from a scope with no tactic: signs, normal forms, instances and arithmetic leaves."""
