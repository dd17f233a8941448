"""Recounting what a study prints from its table alone, by following the printed words.

`table` is always `study.table`, or `counted_table(study)` for what follows the tree. `concerned` marks its rows with a
result of concern, as `concerned_in` gives them.
"""

import re

import numpy as np

_NUMBER = r"-?[\d.]+"
_TALLY = re.compile(
    r"([\d,]+) of ([\d,]+) (students?|results?) (?:failed|had the result|was|were)[^%]*?\(([\d.]+)%\)\."
)
_CONTRAST = re.compile(
    r"where (“.*): ([\d,]+) of those ([\d,]+) (students|results) \(([\d.]+)%\), against ([\d.]+)% of the others\."
    r"(?: The others include ([\d,]+) with a blank there\.)?"
)


def counted_table(study):
    """All the rows, or the paper's training set."""
    return study.table.iloc[study.rows]


def concerned_in(table, concerns):
    return table.iloc[:, -1].isin(concerns).to_numpy()


def clauses(condition):
    """Each factor of a printed condition, with what is said of it."""
    return re.findall(r"“(.+?)” is (.+?)(?= and “|$)", condition)


def meets(table, condition):
    """Which rows meet a printed condition. A blank meets nothing but "blank"."""
    assert condition == "everybody" or clauses(condition), condition
    rows = np.ones(len(table), bool)
    for factor, test in clauses(condition):
        rows &= passes(table[factor], test).to_numpy()
    return rows


def passes(column, test):
    if test in ("blank", "(blank)"):
        return column.isna()
    if column.dtype.kind not in "fiu":
        return column.isin([test, *test.split(" or ")])
    if re.fullmatch(_NUMBER, test):
        return column == float(test)
    low, high = re.fullmatch(rf"(?:over ({_NUMBER}))?(?: and | )?(?:(?:at most|up to|to) ({_NUMBER}))?", test).groups()
    return (column > float(low or "-inf")) & (column <= float(high or "inf"))


def whole(text):
    return int(text.replace(",", ""))


def assert_percent(printed, share):
    assert printed == f"{100 * share:.{len(printed.partition('.')[2])}f}"
    assert (float(printed) in (0, 100)) == (share in (0, 1))


def assert_counts(hits, rows, percent, concerned):
    assert (whole(hits), whole(rows)) == (concerned.sum(), len(concerned))
    assert_percent(percent, concerned.mean())


def assert_unit(word, table):
    assert word.startswith("result" if table.index.dropna().has_duplicates else "student")


def check_finding(text, study):
    table, concerns = study.table, study.cohort.outcome.concerns
    overall, *training = _TALLY.findall(text)
    assert_counts(*overall[:2], overall[3], concerned_in(table, concerns))
    assert_unit(overall[2], table)
    contrast = _CONTRAST.search(text)
    assert bool(contrast) == study.has_finding
    if not contrast:
        return
    assert bool(training) == ("training set" in text)
    if training:
        table = counted_table(study)
        assert_counts(*training[0][:2], training[0][3], concerned_in(table, concerns))
    condition, hits, rows, unit, percent, others, blanks = contrast.groups()
    inside, concerned = meets(table, condition), concerned_in(table, concerns)
    assert_counts(hits, rows, percent, concerned[inside])
    assert_unit(unit, study.table)
    assert_percent(others, concerned[~inside].mean())
    assert concerned[inside].mean() > concerned[~inside].mean()
    assert whole(blanks or "0") == table[[factor for factor, _ in clauses(condition)]].isna().any(axis=1).sum()


def assert_verdict(text, inside, concerned, has_finding):
    difference = np.sign(concerned[inside].sum() * len(concerned) - concerned.sum() * inside.sum())
    assert ("at risk" in text) == (has_finding and difference > 0)
    assert ("better than the class" in text) == (has_finding and difference < 0)


def check_rule(condition, outcome, study):
    """An IF line and its THEN line. Returns the rows that the rule covers."""
    table = counted_table(study)
    concerned, inside = concerned_in(table, study.cohort.outcome.concerns), meets(table, condition.removeprefix("IF "))
    hits, rows, unit, percent = _TALLY.search(outcome).groups()
    assert_counts(hits, rows, percent, concerned[inside])
    assert_unit(unit, study.table)
    baseline, rate = re.search(r"The (class|training set)'s rate is ([\d.]+)%", outcome).groups()
    assert (baseline == "class") == (len(table) == len(study.table))
    assert_percent(rate, concerned.mean())
    assert_verdict(outcome, inside, concerned, study.has_finding)
    return inside


def check_rules(study):
    """The rules as a table and as sentences, and that they and the blanks cover every row once."""
    table, concerns = counted_table(study), study.cohort.outcome.concerns
    concerned, covered = concerned_in(table, concerns), np.zeros(len(table), int)
    for rule, sentence in zip(study.rules.to_dict("records"), study.rule_sentences, strict=True):
        inside = check_rule(sentence.condition, sentence.outcome, study)
        assert (meets(table, rule["if"]) == inside).all()
        assert (rule["students"], rule["passed"]) == (inside.sum(), (inside & ~concerned).sum())
        assert rule["low"] - 1e-12 <= rule["pass_rate"] == rule["passed"] / rule["students"] <= rule["high"] + 1e-12
        assert rule["then"] in concerns or rule["pass_rate"] >= 0.5
        assert study.students_of(rule["rule"]).equals(table[inside])
        covered += inside
    assert covered.max() == 1
    assert ("blank" in study.rules_note) == (not covered.all())
    if not covered.all():
        hits, rows, _, percent = _TALLY.findall(study.rules_note)[-1]
        assert_counts(hits, rows, percent, concerned[covered == 0])


def check_boxes(drawn, study):
    """Each box by the headings that lead to it, and its colour by its rate."""
    table, members = counted_table(study), []
    concerned = concerned_in(table, study.cohort.outcome.concerns)
    for box in drawn:
        text = " ".join(box.lines)
        pattern = r"(.*?) ([\d,]+) (students?|results?) ([\d,]+) \(([\d.]+)%\)"
        heading, rows, unit, hits, percent = re.match(pattern, text).groups()
        inside = np.ones(len(table), bool)
        if box.parent is not None:
            factor, test = heading.split(": ")
            inside = members[box.parent] & passes(table[factor], test).to_numpy()
        members.append(inside)
        assert_counts(hits, rows, percent, concerned[inside])
        assert_unit(unit, study.table)
        is_judged = study.has_finding and not heading.endswith("(blank)")
        if "→" in text:
            assert_verdict(text, inside, concerned, is_judged)
        red, _, blue = bytes.fromhex(box.fill[1:])
        assert (red - blue > 30) == (is_judged and concerned[inside].mean() > concerned.mean())
        assert (blue > red) == (is_judged and concerned[inside].mean() < concerned.mean())


def check_pass_rates(study, factor):
    concerned, rates = concerned_in(study.table, study.cohort.outcome.concerns), study.pass_rates(factor)
    for group in rates.itertuples():
        inside = passes(study.table[factor], group.value).to_numpy()
        assert (group.students, group.passed) == (inside.sum(), (inside & ~concerned).sum())
    assert rates["students"].sum() == len(concerned)
