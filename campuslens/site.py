"""Where the app and its samples are: inside the package when installed, beside it in a checkout."""

import gzip
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent
SITE = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


def sample_name(sample: str) -> str:
    return f"simulated-{sample}.csv"


@cache
def sample_bytes(sample: str) -> bytes:
    return gzip.decompress((SITE / "sample_data" / f"{sample_name(sample)}.gz").read_bytes())
