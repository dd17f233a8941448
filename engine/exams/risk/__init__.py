"""Ranking students one by one. The tree explains a class, but all the students of a leaf tie."""
