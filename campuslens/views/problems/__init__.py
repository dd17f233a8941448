"""Which problem next: a judge's log in, recommendations and the paper's rules out."""

from campuslens.views import Card, Sample
from engine.wording import say

CARD = Card(
    id="problems",
    place=1,
    name=say("Problems"),
    icon=":material/code:",
    reads="log",
    question=say("Which problem next?"),
    answer=say("For teachers who run an online judge. Every student gets three problems, each with its reason."),
    needs=say("You need the judge's log: who submitted which problem, when, and with what verdict."),
    samples=[Sample({"submissions": say("Sample submissions")})],
)
