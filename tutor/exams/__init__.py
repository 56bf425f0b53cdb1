"""Exams: specs, versions, the audit, papers and banks, and grading."""
