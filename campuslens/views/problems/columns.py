"""How a problem and a student are shown in every table."""

from campuslens.canvas import Column, Columns
from engine.wording import say

STUDENT: Columns = {"user": say("Student"), "name": say("Name"), "class": say("Class")}
PROBLEM: Columns = {"problem": say("Problem"), "title": say("Title")}
ABOUT_PROBLEM: Columns = {"rating": say("Rating"), "link": Column(say("Link"), as_link=True), "tags": say("Tags")}
UNFINISHED: Columns = {
    "attempts": say("Failures"),
    "verdict": say("Last verdict"),
    "first_tried": say("First tried"),
    "last_tried": say("Last tried"),
}
ADVICE: Columns = {
    **PROBLEM,
    "chance": Column(say("Chance"), ".0%"),
    "reason": Column(say("Why"), wide=True),
    **ABOUT_PROBLEM,
}
