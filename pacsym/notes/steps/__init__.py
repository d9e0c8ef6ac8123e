"""From a display and its context to the steps that are checked."""
