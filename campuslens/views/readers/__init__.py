"""Who reads alike: loans in, communities and books to suggest out."""

from campuslens.views import Card, Sample
from engine.wording import say

CARD = Card(
    id="readers",
    place=3,
    name=say("Readers"),
    icon=":material/local_library:",
    reads="loans",
    question=say("Who reads alike?"),
    answer=say("For librarians. See the groups among your readers, what to buy and weed, and books to send to each."),
    needs=say("You need an export of loans: who borrowed which book. Dates, a catalogue and a list of readers help."),
    samples=[
        Sample({"loans": say("Sample loans"), "catalogue": say("Sample catalogue"), "readers": say("Sample readers")})
    ],
)
