from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError, swarm
from engine.swarm import SignedNetwork, partition
from engine.swarm.graph import energy
from engine.swarm.improved import adopt, align
from sample_data.generate import planted_network
from tests.support import real, sample


@st.composite
def small_networks(draw):
    pairs = list(combinations("abcdefgh", 2))
    signs = draw(st.dictionaries(st.sampled_from(pairs), st.sampled_from([1, -1]), min_size=1))
    return SignedNetwork.from_edges(
        pd.DataFrame([(*pair, sign) for pair, sign in signs.items()], columns=["source", "target", "sign"])
    )


def brute_optimum(network):
    partitions = [[0]]
    for _ in network.nodes[1:]:
        partitions = [[*labels, label] for labels in partitions for label in range(max(labels) + 2)]
    return min(network.frustrated(np.array(labels)).sum() for labels in partitions)


def frustrated_in(edges, labels):
    together = labels[edges["source"]].to_numpy() == labels[edges["target"]].to_numpy()
    return int((together != (edges["sign"] > 0)).sum())


@pytest.fixture(scope="module")
def rugged():
    return SignedNetwork.from_edges(planted_network(np.random.default_rng(0), [100] * 4, 2_000, 0.25))


@given(small_networks(), st.integers(0, 99))
def test_small_networks_equal_brute_force(network, seed):
    result, optimum = partition(network, seed=seed), brute_optimum(network)
    assert result.lower_bound <= result.energy == optimum == frustrated_in(network.edges, result.labels)
    proof = swarm.prove(network, np.zeros(len(network.nodes), int))
    assert proof.lower_bound <= optimum <= proof.energy == network.frustrated(proof.communities).sum()
    assert swarm.prove(network, result.communities).verdict == "optimal"


@given(small_networks(), st.data())
def test_aligning_keeps_a_partition_and_adopting_beats_both(network, data):
    size = len(network.nodes)
    first, second = (
        np.array(data.draw(st.lists(st.integers(0, size - 1), min_size=size, max_size=size)), np.int32) for _ in "12"
    )
    aligned, merged = first.copy(), second.copy()
    align(aligned, second)
    assert ((aligned[:, None] == aligned) == (first[:, None] == first)).all()
    adopt(network.graph, merged, first)
    assert energy(network.graph, merged) <= min(energy(network.graph, first), energy(network.graph, second))


@pytest.mark.parametrize(
    "name", ["slovene", "gahuku", "sampson", "yang1", "yang2", "ecoli", "yeast", "egfr", "bitcoin-alpha"]
)
def test_proven_optima_are_found_and_proved(name):
    optimum = pd.read_csv(real("networks/optima.csv"), index_col="network").loc[name, "best_known"]
    network = SignedNetwork.from_edges(real(f"networks/{name}.csv.gz"))
    assert swarm.repeat(network, ["swarm"], 10)["energy"].tolist() == [optimum] * 10
    assert swarm.prove(network, partition(network).communities).lower_bound == optimum


def test_the_two_edges_that_the_paper_names():
    network = SignedNetwork.from_edges(real("networks/slovene.csv.gz"))
    optima = [partition(network, "psosb", iterations=20, seed=seed).flips for seed in range(10)]
    named = {frozenset(["SNS", "DS"]), frozenset(["SNS", "ZS-ESS"])}
    assert named in [set(map(frozenset, flips[["source", "target"]].to_numpy())) for flips in optima]


@pytest.mark.parametrize("method", swarm.METHODS)
def test_every_method_keeps_the_same_promises(rugged, method):
    result = partition(rugged, method, particles=6, iterations=10, seed=1)
    assert result.labels.equals(partition(rugged, method, particles=6, iterations=10, seed=1).labels)
    assert not result.labels.equals(partition(rugged, method, particles=6, iterations=10, seed=2).labels)
    assert (np.diff(np.bincount(result.labels)) <= 0).all()
    best = result.curve["best"].tolist()
    assert len(best) == 11
    assert best == sorted(best, reverse=True)
    assert best[0] > best[-1] == result.energy == frustrated_in(rugged.edges, result.labels) == len(result.flips)
    assert [rugged.frustrated(result.labels_at(number)).sum() for number in range(11)] == best
    assert frustrated_in(result.balanced.edges, result.labels) == 0


@pytest.mark.parametrize(
    "change", [{"inertia": 0.0}, {"own_pull": 0.0}, {"swarm_pull": 0.0}, {"particles": 7}, {"iterations": 9}]
)
def test_every_parameter_acts(rugged, change):
    assert not partition(rugged, iterations=8).curve.equals(partition(rugged, **{"iterations": 8} | change).curve)


def test_a_sweep_holds_the_mean_of_each_cells_runs(rugged):
    cells = swarm.sweep(rugged, {"own_pull": [0.0, 1.51], "particles": [1, 2]}, runs=2, iterations=2)
    for own_pull, particles, mean in cells.iloc[:, :3].itertuples(index=False):
        runs = [partition(rugged, own_pull=own_pull, particles=particles, iterations=2, seed=seed) for seed in (0, 1)]
        assert mean == np.mean([run.energy for run in runs])


def test_the_sample_takes_several_rounds():
    assert partition(SignedNetwork.from_edges(sample("clubs"))).curve["best"].nunique() >= 6


def test_repeated_runs_are_the_runs_of_their_seeds(rugged):
    runs = swarm.repeat(rugged, ["swarm", "memesb"], 3, particles=4, iterations=3, seed=5)
    for run in runs.itertuples():
        assert (
            run.curve == partition(rugged, run.method, particles=4, iterations=3, seed=run.seed).curve["best"].tolist()
        )
    assert swarm.summarise(runs)["best"].tolist() == [runs["energy"][:3].min(), runs["energy"][3:].min()]


def test_a_callback_stops_the_work(rugged):
    def stop(done, doing):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        swarm.repeat(rugged, runs=200, progress=stop)


@pytest.mark.parametrize("options", [{"method": "leiden"}, {"particles": 0}, {"iterations": 2.5}, {"seed": -1}])
def test_settings_out_of_range_are_named(rugged, options):
    with pytest.raises(InputError, match=next(iter(options))):
        partition(rugged, **options)
