"""Simulated signed networks."""

import numpy as np
import pandas as pd
from numpy.random import Generator, default_rng


def planted_network(rng: Generator, sizes: list[int], edges: int, noise: float) -> pd.DataFrame:
    """Friends inside groups and enemies between them, with a share `noise` of the signs flipped."""
    groups, firsts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum([0, *sizes])
    sources, targets = rng.integers(len(groups), size=(2, edges))
    insiders = firsts[groups[sources]] + targets % np.array(sizes)[groups[sources]]
    targets = np.where(rng.random(edges) < 0.55, insiders, targets)
    names = np.char.add("N", np.char.zfill((rng.permutation(len(groups)) + 1).astype(str), len(str(len(groups)))))
    signs = np.where((groups[sources] == groups[targets]) ^ (rng.random(edges) < noise), 1, -1)
    pairs = pd.Index(np.minimum(sources, targets) * len(groups) + np.maximum(sources, targets))
    network = pd.DataFrame({"source": names[sources], "target": names[targets], "sign": signs})
    return network[(sources != targets) & ~pairs.duplicated()]


def samples() -> dict[str, pd.DataFrame]:
    return {
        "clubs": planted_network(default_rng(4), [70, 55, 45, 40, 30], 1_050, 0.12),
        "two-camps": planted_network(default_rng(5), [22, 18], 170, 0.06),
        "campus": planted_network(default_rng(6), [700, 600, 500, 400, 300, 250, 150, 100], 24_000, 0.08),
    }
