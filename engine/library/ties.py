"""The ties between readers: summed up between groups, and handed out whole."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.library.communities import Communities
from engine.library.privacy import FEWEST_READERS
from engine.swarm import Partition, SignedNetwork


def strongest_ties(found: Communities) -> pd.DataFrame:
    """A row for each `community` and `other`, with the `pairs` of their members who are among each other's nearest.

    These are each group's strongest tie, and the strongest of all, up to one a group. The strongest is first. A tie
    takes `FEWEST_READERS` on each side.
    """
    network, labels = found.partition.network, found.partition.communities
    across = (network.signs > 0) & (labels[network.sources] != labels[network.targets])
    readers = np.concatenate([network.sources[across], network.targets[across]])
    friends = np.concatenate([network.targets[across], network.sources[across]])
    links = pd.DataFrame({"community": labels[readers], "other": labels[friends], "reader": readers, "friend": friends})
    sides = links.groupby(["community", "other"])
    pairs = sides.size()[sides.nunique().min(axis="columns") >= FEWEST_READERS]
    ties = pairs.rename("pairs").sort_values(ascending=False, kind="stable").reset_index()
    ends = np.sort(ties[["community", "other"]], axis=1)
    is_wanted = ~ties["community"].duplicated() | (ties.index < 2 * found.count)
    return ties.assign(community=ends[:, 0], other=ends[:, 1])[is_wanted].drop_duplicates(ignore_index=True)


def network_under(found: Communities, shown_ids: pd.Series) -> Partition:
    """The readers' network and groups under other ids. It is sorted afresh, or its order would tell that of the ids."""
    ids = pd.Index(shown_ids[found.labels.index])
    order = ids.argsort()
    network = found.partition.network.among(order)
    sources, targets = np.sort([network.sources, network.targets], axis=0)
    edges = np.lexsort((targets, sources))
    network = SignedNetwork(ids[order], sources[edges], targets[edges], network.signs[edges])
    return replace(found.partition, network=network, communities=found.partition.communities[order], snapshots=())
