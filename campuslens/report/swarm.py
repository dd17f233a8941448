"""What is said about a signed network, on the page and in the report."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from campuslens.figures.animation import animation
from campuslens.figures.network import View
from campuslens.report.document import Report, Section
from engine.swarm import Partition, Proof
from engine.tables import Reading
from engine.wording import counted

TITLE = "How does this network divide?"
METHOD_NAMES = {"swarm": "Improved swarm", "psosb": "PSOSB (the paper)", "memesb": "MemeSB (its rival)"}
METHOD = (
    "The energy H counts frustrated edges: negative ones inside a community, and positive ones between two. A "
    "population of partitions searches for the least H, after Bai Xiaoyan's paper. The lower bound comes from cycles "
    "with exactly one negative edge, each of which must hold a frustrated edge."
)


def finding(result: Partition, proof: Proof) -> list[str]:
    network, sizes = result.network, np.bincount(result.communities)
    groups, loners = int(np.sum(sizes > 1)), int(np.sum(sizes == 1))
    alone = f", leaving {loners:,} alone" if loners else ""
    verdict = proof._replace(energy=result.energy).verdict
    negatives = np.count_nonzero(network.signs < 0)
    return [
        f"{len(network.nodes):,} nodes form {counted(groups, 'community', 'communities')}{alone}. "
        f"{result.energy:,} of {len(network.signs):,} edges are frustrated, which is {verdict}.",
        f"A frustrated edge joins enemies in one community, or friends in two. All in one would give {negatives:,}.",
    ]


def community_table(result: Partition) -> pd.DataFrame:
    network, labels = result.network, result.communities
    first, second, count = labels[network.sources], labels[network.targets], labels.max() + 1
    inside, friends = first == second, network.signs > 0
    outside = ~inside & friends
    return pd.DataFrame(
        {
            "community": np.arange(count),
            "nodes": np.bincount(labels),
            "friends_inside": np.bincount(first[inside & friends], minlength=count),
            "enemies_inside": np.bincount(first[inside & ~friends], minlength=count),
            "friends_outside": np.bincount(np.append(first[outside], second[outside]), minlength=count),
        }
    )


def report(result: Partition, proof: Proof) -> Report:
    view, reading = View.of(result), result.network.reading or Reading(len(result.network.signs), {})
    sections = [
        Section("The search", view.omissions, animation(view, named=False)),
        Section("The largest communities", table=community_table(result).head(20)),
    ]
    individuals = [
        Section("Membership", table=result.labels.reset_index()),
        Section("Edges to flip", table=result.flips),
    ]
    sizes = {"particles": result.settings.population, "iterations": result.settings.round_count}
    return Report(
        TITLE, finding(result, proof), sections, METHOD, asdict(result.settings) | sizes, reading, individuals
    )
