"""Swarm: optimality, the race with Leiden, the paper's experiment, and scale."""

import random
from collections.abc import Callable

import igraph
import leidenalg
import numpy as np
import pandas as pd

from benchmarks import synthetic
from benchmarks.harness import DATA, Row, Rows, isolated, peak_megabytes, seconds, timed, times
from engine import swarm
from engine.swarm import SignedNetwork, partition

_RACES = 20
"""Every entrant runs once unmeasured, and then with this many seeds."""


def _network(name: str) -> SignedNetwork:
    return SignedNetwork.from_edges(DATA / "networks" / f"{name}.csv.gz")


def quality() -> Rows:
    for known in pd.read_csv(DATA / "networks" / "optima.csv").itertuples():
        network = _network(known.network)
        runs, result = swarm.repeat(network, ["swarm"], 30), partition(network)
        proving, proof = timed(swarm.prove, network, result.communities)
        yield {
            "Network": known.network,
            "Edges": f"{len(network.signs):,}",
            "Best found": f"{known.best_known:,}{' (proven optimal)' if known.proven else ''}",
            "Runs of 30 that reach it": str((runs["energy"] <= known.best_known).sum()),
            "Worst": f"{runs['energy'].max():,}",
            "A run": seconds(runs["seconds"].mean()),
            "Quick bound": f"{result.lower_bound:,}",
            "HiGHS's bound": f"{proof.lower_bound:,} in {seconds(proving)}",
        }


def _race(name: str) -> Row:
    network = _network(name)
    graph = igraph.Graph(len(network.nodes), np.column_stack([network.sources, network.targets]).tolist())
    graph.es["weight"] = network.signs.astype(float).tolist()
    random.seed(0)  # igraph draws from it
    entrants: dict[str, Callable[[int], object]] = {
        "ours": lambda seed: partition(network, particles=2, iterations=1, seed=seed).communities,
        "igraph": lambda _: graph.community_leiden("CPM", weights="weight", resolution=0).membership,
        "leidenalg": lambda seed: (
            leidenalg.find_partition(
                graph, leidenalg.CPMVertexPartition, weights="weight", resolution_parameter=0, seed=seed
            ).membership
        ),
    }
    time, energy = {}, {}
    for entrant, run in entrants.items():
        run(0)
        runs = [timed(run, seed) for seed in range(_RACES)]
        time[entrant] = float(np.mean([taken for taken, _ in runs]))
        energy[entrant] = np.mean([network.frustrated(np.asarray(labels)).sum() for _, labels in runs])
    return {
        "Network": name,
        "2 particles, 1 round": seconds(time["ours"]),
        "Mean H": f"{energy['ours']:,.1f}",
        "igraph's H": f"{energy['igraph']:,.1f}",
        "Faster than igraph": times(time["igraph"] / time["ours"]),
        "Faster than leidenalg": times(time["leidenalg"] / time["ours"]),
    }


def against_leiden() -> Rows:
    return map(_race, ["bitcoin-alpha", "wiki-elections", "twitter-referendum"])


def papers_experiment() -> Rows:
    for name in ("gahuku", "yeast", "egfr"):
        network = _network(name)
        summary = swarm.summarise(swarm.repeat(network, runs=30))
        unpulled = swarm.summarise(swarm.repeat(network, ["swarm"], 30, own_pull=0.0, swarm_pull=0.0))
        rows = pd.concat([summary, unpulled.assign(method="swarm, c1 = c2 = 0")]).itertuples()
        yield {
            "Mean H, and time a run": name,
            **{row.method: f"{row.mean:.1f}, {seconds(row.seconds)}" for row in rows},
        }


def _at_size(edges: int) -> Row:
    partition(SignedNetwork.from_edges(synthetic.network(1_000)))
    frame = synthetic.network(edges)
    peak_megabytes()
    loading, network = timed(SignedNetwork.from_edges, frame)
    quick, _ = timed(partition, network, particles=2, iterations=1)
    default, _ = timed(partition, network)
    steps = {"Load": loading, "2 particles, 1 round": quick, "Default": default}
    return {
        "Edges": f"{len(network.signs):,}",
        **{step: seconds(time) for step, time in steps.items()},
        "Peak": f"{peak_megabytes():,.0f} MB",
    }


def scale() -> Rows:
    return (isolated(_at_size, edges) for edges in (100_000, 1_000_000))
