"""One HTML file that opens offline and prints well."""
