"""Balancing a signed network: edges in, the swarm's search and its communities out."""

from campuslens.views import Card, Sample
from engine.wording import say

CARD = Card(
    id="swarm",
    place=4,
    name=say("Swarm"),
    icon=":material/hub:",
    reads="network",
    question=say("How does this network divide?"),
    answer=say("For researchers. Watch a particle swarm balance a signed network, and learn whether it is optimal."),
    needs=say("You need an edge list with signs or ratings, an adjacency matrix, or a graph file."),
    samples=[
        Sample({"clubs": say("Five clubs")}),
        Sample({"two-camps": say("Two camps")}),
        Sample({"campus": say("A whole campus")}),
    ],
)
