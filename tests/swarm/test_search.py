import time
from itertools import combinations

import numpy as np
import pandas as pd
import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine import InputError, swarm
from engine.swarm import SignedNetwork, partition
from engine.swarm.graph import energy
from engine.swarm.improved import adopt, align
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


def test_the_sample_takes_several_rounds():
    assert partition(SignedNetwork.from_edges(sample("clubs"))).curve["best"].nunique() >= 6


@pytest.mark.parametrize("options", [{"method": "leiden"}, {"particles": 0}, {"iterations": 2.5}, {"seed": -1}])
def test_settings_out_of_range_are_named(rugged, options):
    with pytest.raises(InputError, match=next(iter(options))):
        partition(rugged, **options)


@pytest.mark.parametrize(("method", "option"), [("swarm", "crossover"), ("psosb", "mutation"), ("memesb", "inertia")])
def test_an_option_that_the_method_does_not_read_is_refused_but_whole_settings_are_not(rugged, method, option):
    with pytest.raises(InputError, match=option) as refused:
        partition(rugged, method, **{option: 0.5})
    assert refused.value.culprit == (option,)
    whole = swarm.SwarmSettings(method, 2, 2, **{option: 0.5})
    assert partition(rugged, settings=whole, seed=3).curve.equals(
        partition(rugged, method, particles=2, iterations=2, seed=3).curve
    )


def test_a_proof_stops_while_the_solver_works():
    rng = np.random.default_rng(0)
    ends = dict(zip(["source", "target"], rng.integers(0, 2_000, (2, 10_000)), strict=True))
    network = SignedNetwork.from_edges(pd.DataFrame({**ends, "sign": rng.choice([1, -1], 10_000)}))
    communities, before = partition(network).communities, set(psutil.Process().children())
    solvers, stopped = set(), []

    def stop_in_a_long_solve(done, doing):
        solvers.update(set(psutil.Process().children()) - before)
        if any(solver.cpu_times().user > 2 for solver in solvers):
            stopped.append(time.monotonic())
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        swarm.prove(network, communities, progress=stop_in_a_long_solve)
    assert time.monotonic() - stopped[0] < 2
    assert not any(solver.is_running() for solver in solvers)


def test_the_quick_bound_reports_its_progress(rugged):
    shares, result = [], partition(rugged, iterations=2)
    assert swarm.lower_bound(rugged, result.communities, lambda done, _: shares.append(done)) == result.lower_bound
    assert len(shares) > 5
    assert shares == sorted(shares)
