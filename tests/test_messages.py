"""Every sentence is one literal template with its parameters, so that a catalogue can translate it."""

import ast
import pickle
from string import Formatter

import pytest

from engine.wording import say, say_count, together
from tests.support import ROOT

SOURCES = [ROOT / "app.py", *(path for top in ("engine", "campuslens", "pages") for path in (ROOT / top).rglob("*.py"))]
TEMPLATES = {"say": 1, "say_each": 1, "say_count": 2}


def calls(*names):
    for path in SOURCES:
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            name = isinstance(node, ast.Call) and getattr(node.func, "id", getattr(node.func, "attr", None))
            if name in names:
                yield f"{path.relative_to(ROOT)}:{node.lineno}", name, node


def is_made_of_words(node):
    if isinstance(node, ast.JoinedStr | ast.BinOp | ast.IfExp):
        parts = {ast.JoinedStr: ["values"], ast.BinOp: ["left", "right"], ast.IfExp: ["body", "orelse"]}[type(node)]
        inner = [getattr(node, part) for part in parts]
        return any(map(is_made_of_words, inner[0] if isinstance(inner[0], list) else inner))
    return isinstance(node, ast.Constant) and isinstance(node.value, str) and any(map(str.isalpha, node.value[1:]))


def test_templates_are_literals_and_get_their_parameters():
    found = list(calls(*TEMPLATES))
    assert len(found) > 500
    for place, name, call in found:
        templates = call.args[: TEMPLATES[name]]
        assert all(isinstance(each, ast.Constant) for each in templates), place
        fields = {field for each in templates for _, field, _, _ in Formatter().parse(each.value) if field}
        given = {keyword.arg for keyword in call.keywords}
        assert None in given or fields - {"count"} <= given, place


@pytest.mark.parametrize(
    ("name", "position"),
    [
        *(
            (name, 0)
            for name in (
                "InputError",
                "write",
                "heading",
                "caption",
                "hint",
                "button",
                "select",
                "Slot",
                "Column",
                "Limit",
            )
        ),
        *((name, 1) for name in ("Question", "Reason", "Tab", "setting", "Setting", "progress")),
    ],
)
def test_no_words_bypass_a_message(name, position):
    texts = [(place, call.args[position]) for place, _, call in calls(name) if len(call.args) > position]
    assert texts
    assert [place for place, text in texts if is_made_of_words(text)] == []


def test_a_message_reads_as_text_and_keeps_its_parts():
    message = together([say_count("{count} row.", "{count:,} rows.", 1200), say("In {file}.", file="{x}")])
    copied = pickle.loads(pickle.dumps(message))
    assert copied == message == "1,200 rows. In {x}."
    assert [part.template for part in copied.parameters.values()] == ["{count} row.", "In {file}."]
