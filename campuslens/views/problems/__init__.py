"""Which problem next: a judge's log in, where the class is stuck, lists to send and the paper's rules out."""

from campuslens.views import Card, Sample
from engine.wording import say

CARD = Card(
    id="problems",
    place=1,
    name=say("Problems"),
    icon=":material/code:",
    reads="log",
    question=say("Which problem next?"),
    answer=say("For teachers who run an online judge. See where the class is stuck, and send each student a list."),
    needs=say("You need the judge's log: who submitted which problem, when, and with what verdict."),
    samples=[
        Sample({"course": say("Sample course"), "problems": say("Its problems"), "roster": say("Its roster")}),
        Sample({"submissions": say("A larger log")}),
    ],
)
