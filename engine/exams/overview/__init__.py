"""The exam analysis that a faculty asks for: the marks, classes and terms side by side, and the questions."""
