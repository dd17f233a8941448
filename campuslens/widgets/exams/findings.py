"""The tabs that a teacher reads: the tree, its rules, the factors and the students."""

from collections import Counter

import streamlit as st

from campuslens.figures import charts
from campuslens.figures.tree import boxes, tree_dot, tree_svg
from campuslens.report import exams as words
from campuslens.widgets import results
from campuslens.widgets.controls import Choices
from campuslens.widgets.intake import Loaded
from campuslens.widgets.text import caption
from engine.exams import Cohort, Study
from engine.exams.outline import Branch, Outline

_MOST_BOXES = 150


def choose_branch(choices: Choices, label: str, name: str, outline: Outline, **options: object) -> Branch:
    """One of the branches that split further."""
    inner = [branch.number for branch in outline.branches if branch.children or not branch.number][:500]
    number = choices.select(label, name, inner, format_func=lambda each: outline.branches[each].description, **options)
    return outline.branches[number]


def _deepest(outline: Outline, root: Branch, most_boxes: int) -> int:
    """How many levels below `root` fit in so many boxes."""
    levels, pending = Counter[int](), [root]
    while pending:
        branch = pending.pop()
        levels[branch.depth - root.depth] += 1
        pending += branch.children
    fitting = [depth for depth in levels if sum(levels[above] for above in range(depth + 1)) <= most_boxes]
    return max(1, *fitting)


def tree(study: Study, loaded: Loaded[Cohort]) -> None:
    choices, outline = loaded.choices, study.outline
    with st.container(horizontal=True, vertical_alignment="bottom"):
        root = choose_branch(choices, "Start from", "root", outline, width=420)
        depths = range(1, min(_deepest(outline, root, _MOST_BOXES), 8) + 1)
        depth = choices.select("Levels", "depth", depths, min(_deepest(outline, root, 40), 4), width=100)
        beside = choices.widget(st.toggle, "Beside the unpruned tree", "unpruned", False)
    if not study.has_finding:
        st.warning("This tree has not been shown to beat guessing. Do not act on it.")
    if beside:
        for column, title, each in zip(st.columns(2), ("Pruned", "Unpruned"), (outline, study.unpruned), strict=True):
            column.subheader(f"{title}: {len(each.leaves)} rules", anchor=False)
            start = next((branch for branch in each.branches if branch.conditions == root.conditions), each.branches[0])
            with column.container(key=f"scrolling {title}"):
                st.graphviz_chart(tree_dot(boxes(study, start, min(depth, _deepest(each, start, _MOST_BOXES)))))
    else:
        with st.container(key="scrolling tree"):
            st.graphviz_chart(tree_dot(boxes(study, root, depth)))
    st.caption("Read from left to right. Bluer boxes did better, and those with a thick border are the rules.")
    with st.container(horizontal=True):
        results.download(
            "Image (SVG)", "tree.svg", lambda: tree_svg(boxes(study, outline.branches[0])), "image/svg+xml"
        )
        results.download(
            "Graphviz (DOT)",
            "tree.dot",
            lambda: tree_dot(boxes(study, outline.branches[0])).source,
            "text/plain",
        )


def rules(study: Study, loaded: Loaded[Cohort]) -> None:
    table = words.rule_table(study)
    with st.container(height=430 if len(table) > 5 else "content", border=len(table) > 5):
        for rule in table.head(100).to_dict("records"):
            st.text(f"{rule['rule']}.  IF {rule['if']}\nTHEN {rule['then']} ({rule['students']:,} students)")
    shown = table.head(15)
    labels = [
        f"Rule {rule} ({students:,} students)" for rule, students in zip(shown["rule"], shown["students"], strict=True)
    ]
    overall = study.outline.branches[0].pass_rate, "all students"
    title = f"{words.rate_name(study)}, with its 95% interval"
    chart = charts.bars(
        labels, shown["pass_rate"], title, ".0%", interval=(shown["low"], shown["high"]), baseline=overall
    )
    results.chart(chart, "rules")
    wording = dict(zip(table["rule"], table["if"], strict=True))
    rule = loaded.choices.select(
        "List the students of a rule",
        "rule",
        list(wording),
        format_func=lambda each: f"{each}. {wording[each]}",
    )
    results.table(study.students_of(rule).reset_index(allow_duplicates=True), own_words=False)
    if study.cohort.values.isna().any(axis=None):
        st.caption("A student who left an answer blank is listed under the rule that most others like them follow.")
    results.table_download("All rules", "rules", lambda: table)


def factors(study: Study, loaded: Loaded[Cohort]) -> None:
    st.subheader("Each factor on its own, strongest first", anchor=False)
    results.chart(words.factor_chart(study), "factors")
    st.caption(words.FACTORS_NOTE)
    name = loaded.choices.select("Look inside a factor", "factor", study.factors["factor"].tolist(), width=420)
    rates = study.pass_rates(name)
    rates = rates.loc[rates["students"].nlargest(25).index.sort_values()]
    labels = [
        f"{value} ({students:,} students)" for value, students in zip(rates["value"], rates["students"], strict=True)
    ]
    overall = 1 - study.cohort.concerned.mean(), "all students"
    interval = rates["low"], rates["high"]
    results.chart(
        charts.bars(labels, rates["pass_rate"], words.rate_name(study), ".0%", interval=interval, baseline=overall),
        "rates",
    )
    results.table_download("All factors", "factors", lambda: study.factors)


def students(study: Study, loaded: Loaded[Cohort]) -> None:
    table = study.table.reset_index(allow_duplicates=True)
    caption(f"The {len(table):,} students who have a result, as they were analysed.")
    results.table(table, own_words=False)
    results.table_download("These students", "students", lambda: table)
