"""Whom to call in this term: reading its students, ranking them with `risk`, and saying how far to trust that."""
