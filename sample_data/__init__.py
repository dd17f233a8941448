"""Simulated samples, and the seeded scripts that write them."""

import pandas as pd

TERM_START = pd.Timestamp("2025-09-01")
