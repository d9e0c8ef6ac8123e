"""From a sentence to the facts that it states."""
