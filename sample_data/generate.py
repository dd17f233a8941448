"""Write the simulated samples: `python -m sample_data.generate`."""

import gzip
from pathlib import Path

import pandas as pd

from sample_data import course, exams, judge, library, networks


def samples() -> dict[str, pd.DataFrame]:
    return course.samples() | judge.samples() | exams.samples() | library.samples() | networks.samples()


if __name__ == "__main__":
    for name, table in samples().items():
        text = table.to_csv(index=False, lineterminator="\n")
        Path(__file__).with_name(f"simulated-{name}.csv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
