"""The exam's questions: how hard each was, how well it told students apart, and which deserve a second look."""

from campuslens.canvas import Canvas, Column, Columns
from campuslens.figures import marks as figures
from engine.exams import ExamStudy, Paper
from engine.exams.overview import sentences
from engine.exams.overview.paper import HARD, TAIL, WEAK
from engine.wording import quoted, say

_MOST_DOUBTS = 10
_COLUMNS: Columns = {
    "question": say("Question"),
    "maximum": Column(say("Out of"), "g"),
    "mean": Column(say("Mean"), ".2f"),
    "difficulty": Column(say("Difficulty"), ".2f"),
    "discrimination": Column(say("Discrimination"), ".2f"),
    "correlation": Column(say("Correlation"), ".2f"),
    "unanswered": say("Blank"),
}
_PANELS = [
    figures.Panel("difficulty", say("Difficulty"), ".2f", HARD),
    figures.Panel("discrimination", say("Discrimination"), ".2f", WEAK),
]


def show(study: ExamStudy, out: Canvas) -> None:
    with out.part():
        paper = study.paper()
        if paper.students:
            _analysis(paper, study.spec.scope.out_of or study.cohort().outcome.out_of, out)
        else:
            out.write(say("These students have no marks by question."))
    if not out.printed:
        _maxima(study, out)


def _analysis(paper: Paper, out_of: float | None, out: Canvas) -> None:
    table, labels = paper.questions, paper.labels
    out.finding([sentences.paper_summary(paper)])
    doubts = [say("{question}: {why}", question=labels[name], why=why.text) for name, why in paper.doubts.items()]
    out.write("\n".join(doubts[:_MOST_DOUBTS]))
    if others := list(paper.doubts)[_MOST_DOUBTS:]:
        out.write(say("The others are {questions}.", questions=quoted(others, 50)))
    out.write(sentences.assumption(paper), "caption" if paper.out_of == out_of else "warning")
    if paper.is_pooled:
        out.caption(say("Several terms or courses are taken together, as if they had sat one paper."))
        out.hint(say("To analyse one of them, choose it under Exam analysis, on the left."))
    out.chart(figures.questions(table, labels, _PANELS), "questions")
    out.table(table, _COLUMNS, whole=True)
    out.caption(sentences.paper_basis(paper))
    out.caption(
        say(
            "Difficulty is the mean over the maximum, so higher is easier; under {hard} is very hard. Discrimination "
            "is the gap between the top and bottom {tail:.0%} of students, over the maximum; under {weak} is weak. "
            "Correlation is with the rest of the paper.",
            hard=HARD,
            tail=TAIL,
            weak=WEAK,
        )
    )
    out.table_download(say("All questions"), "questions", lambda: table)


def _maxima(study: ExamStudy, out: Canvas) -> None:
    given = dict(study.spec.maxima)
    with out.row():
        names = list(study.cohort().sitting.questions.marks)
        name = out.select(say("Set the maximum of"), "question", names, width=260)

        def changed(most: float | None) -> dict[str, dict[str, float]]:
            return {"maxima": {each: own for each, own in (given | {name: most}).items() if own is not None}}

        out.control("number", say("Out of"), f"maximum of {name}", given.get(name), resets=changed, width=160)
        if given:
            out.button(say("Forget my maxima"), {"maxima": None})
