"""Plotly, Graphviz and GEXF output as plain functions, for pages and reports alike."""
