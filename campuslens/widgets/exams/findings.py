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
from engine.exams import Analysis, Cohort
from engine.exams.outline import Branch, Outline
from engine.wording import counted

_MOST_BOXES = 150


def choose_branch(choices: Choices, label: str, name: str, outline: Outline, **options: object) -> Branch:
    """One of the branches that split further."""
    inner = [branch.number for branch in outline.branches if branch.children or not branch.number][:500]
    number = choices.select(label, name, inner, format_func=lambda each: outline.branches[each].description, **options)
    return outline.branches[number]


def _deepest(root: Branch, most_boxes: int) -> int:
    """How many levels below `root` fit in so many boxes."""
    levels, pending = Counter[int](), [root]
    while pending:
        branch = pending.pop()
        levels[branch.depth - root.depth] += 1
        pending += branch.children
    fitting = [depth for depth in levels if sum(levels[above] for above in range(depth + 1)) <= most_boxes]
    return max(1, *fitting)


def _draw(study: Analysis, title: str, root: Branch, depth: int, rule_count: int | None) -> None:
    if rule_count:
        st.subheader(f"{title}: {counted(rule_count, 'rule')}", anchor=False)
    with st.container(key=f"{'scrolling' if depth > 4 else 'fitted'} {title}"):
        st.graphviz_chart(tree_dot(boxes(study, root, depth)))


def tree(study: Analysis, loaded: Loaded[Cohort]) -> None:
    choices, outline = loaded.choices, study.outline
    with st.container(horizontal=True, vertical_alignment="bottom"):
        root = choose_branch(choices, "Start from", "root", outline, width=420)
        depth = choices.select("Levels", "depth", range(1, 9), min(_deepest(root, 40), 4), width=100)
        both = choices.widget(st.toggle, "Compare with the unpruned tree", "unpruned", False)
    if not study.has_finding:
        st.warning("This tree has not been shown to beat guessing. Do not act on it.")
    _draw(study, "Pruned", root, min(depth, _deepest(root, _MOST_BOXES)), len(outline.leaves) if both else None)
    if both:
        grown = study.unpruned
        start = next((branch for branch in grown.branches if branch.conditions == root.conditions), grown.branches[0])
        _draw(study, "Unpruned", start, min(depth, _deepest(start, _MOST_BOXES)), len(grown.leaves))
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


def rules(study: Analysis, loaded: Loaded[Cohort]) -> None:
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
    results.users_table(study.students_of(rule).reset_index(allow_duplicates=True))
    if study.cohort.values.isna().any(axis=None):
        st.caption("A student who left an answer blank is listed under the rule that most others like them follow.")
    results.table_download("All rules", "rules", lambda: table)


def factors(study: Analysis, loaded: Loaded[Cohort]) -> None:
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


def students(study: Analysis, loaded: Loaded[Cohort]) -> None:
    table = study.table.reset_index(allow_duplicates=True)
    caption(f"The {len(table):,} students who have a result, as they were analysed.")
    results.users_table(table)
    results.table_download("These students", "students", lambda: table)
