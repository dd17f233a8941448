"""What goes with passing: marks and surveys in, a tree, its rules and the students at risk out."""

from campuslens.views import Card, Sample
from engine.wording import say

_SURVEY = {"survey": say("Sample survey")}
_NEXT_TERM = {"term": {"next-term": say("Sample first weeks"), "next-survey": say("Their survey")}}

CARD = Card(
    id="exams",
    place=2,
    name=say("Exams"),
    icon=":material/account_tree:",
    reads="marks",
    question=say("What goes with passing?"),
    answer=say("For teachers. See what sets passing and failing students apart, and which of this term's need help."),
    needs=say("You need the marks of one class or several. Surveys of the same students are optional."),
    samples=[
        Sample({"gradebook": say("Sample gradebook"), **_SURVEY}, _NEXT_TERM),
        Sample({"scores": say("Sample scores, as in the paper"), **_SURVEY}, _NEXT_TERM),
    ],
)
