"""A partitioned network for Gephi. The sign is an attribute, for Gephi's layouts dislike negative weights."""

import io
from collections.abc import Sequence

from campuslens.figures.style import templates
from engine.swarm import Partition


def to_gexf(result: Partition, names: Sequence[str], first: int = 0) -> bytes:
    """Communities are numbered from `first`."""
    network = result.network
    columns = network.sources, network.targets, network.signs, network.frustrated(result.communities)
    edges = zip(*(column.tolist() for column in columns), strict=True)
    nodes = zip(network.nodes.tolist(), result.communities.tolist(), strict=True)
    output = io.BytesIO()
    template = templates(__package__).get_template("network.gexf")
    template.stream(nodes=nodes, edges=edges, names=names, first=first).dump(output, "utf-8")
    return output.getvalue()
