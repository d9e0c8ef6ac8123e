"""Exam papers made from derivations. Every key is proved, and every wrong choice refuted."""
