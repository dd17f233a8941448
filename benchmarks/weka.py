"""Handing tables to Weka, for the benchmarks and the tests."""

import os
from pathlib import Path

import pandas as pd

JAR = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))


def arff(table: pd.DataFrame) -> str:
    """Categorical columns are nominal, and the rest numeric."""
    kinds = {
        name: f"{{{','.join(column.cat.categories)}}}" if column.dtype == "category" else "numeric"
        for name, column in table.items()
    }
    header = "".join(f"@attribute {name} {kind}\n" for name, kind in kinds.items())
    return f"@relation table\n{header}@data\n{table.to_csv(index=False, header=False, na_rep='?')}"
