import numpy as np
import pandas as pd
import pytest


@pytest.fixture(scope="module")
def course():
    rng = np.random.default_rng(0)
    hours = rng.integers(0, 12, 300)
    score = (35 + 4 * hours + rng.normal(0, 9, 300)).round().clip(0, 100)
    columns = {"student id": [f"{n:04}" for n in range(300)], "hours": hours, "club": rng.choice(list("abc"), 300)}
    return pd.DataFrame({**columns, "score": score})
