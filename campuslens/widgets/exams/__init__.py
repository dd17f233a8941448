"""The Exams page."""
