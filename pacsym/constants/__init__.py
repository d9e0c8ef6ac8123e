"""Thresholds, best constants and closed forms. Each verdict comes from the kernel."""
