"""Quizzes and proofs as state machines, with no input or output of their own."""
