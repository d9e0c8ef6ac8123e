"""Stage 3: what the kinds build a question from: its setting, its distractors and its solution."""
