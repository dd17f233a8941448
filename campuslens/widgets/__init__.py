"""Streamlit pieces: the upload flow, progress, downloads, and each page's tabs."""
