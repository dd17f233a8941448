"""What several test modules share."""

import io
import os
from pathlib import Path

import pandas as pd
import pytest

ROOT = Path(__file__).parent.parent
FILES = ROOT / "tests" / "files"


def need(available, reason):
    """Skip on a bare machine. In CI nothing may skip."""
    if not available:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return available


def real(name):
    folder = Path(os.environ.get("CAMPUSLENS_DATA", ROOT.parent / "shared" / "data"))
    need(folder.is_dir(), "the real data is absent: set CAMPUSLENS_DATA")
    return folder / name


def sample(name):
    return ROOT / "sample_data" / f"simulated-{name}.csv.gz"


def file(text, encoding="utf-8"):
    return io.BytesIO(text if isinstance(text, bytes) else text.encode(encoding))


def expected(folder):
    return pd.read_csv(FILES / folder / "expected.csv", dtype=str, keep_default_na=False)


def log_of(histories, user="user", item="problem"):
    """A log from each user's items in order."""
    rows = [(str(name), str(each), step) for name, items in histories.items() for step, each in enumerate(items)]
    return pd.DataFrame(rows, columns=[user, item, "time"])


def fault(name):
    """A made-up file of a kind that is easy to misread."""
    return FILES / "faults" / name
