"""What the text has said of its letters, and where each fact is in force."""
