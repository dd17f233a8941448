import numpy as np
import pytest

from engine.swarm import SignedNetwork
from sample_data.networks import planted_network


@pytest.fixture(scope="package")
def rugged():
    return SignedNetwork.from_edges(planted_network(np.random.default_rng(0), [100] * 4, 2_000, 0.25))
