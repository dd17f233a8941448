import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from pathlib import Path

import numba
import pytest

from engine import compiled_cache
from engine.compiled import compiled
from tests.support import ROOT

SOURCES = {
    "kept_limits": """
from typing import NamedTuple
class Span(NamedTuple):
    low: int
    high: int
MOST = Span(0, 100)
UNUSED = 1
""",
    "kept_helpers": """
from engine.compiled import compiled
STEP = 10
@compiled
def stepped(number):
    return number + STEP
""",
    "kept_loops": """
import kept_limits
from engine.compiled import compiled
from kept_helpers import stepped
@compiled
def total(span: kept_limits.Span):
    '''Words.'''
    return later(stepped(span.high)) + kept_limits.MOST.high
@compiled
def later(number):
    return 2 * number
""",
}


def write(folder, module=None, old="", new=""):
    assert not module or old in SOURCES[module]
    for name, source in SOURCES.items():
        (folder / f"{name}.py").write_text(source.replace(old, new) if name == module else source)


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Import the modules afresh, as a new run would. Gives their answer, and whether it came from the cache."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(compiled_cache, "cache_folder", lambda: tmp_path / "cache")

    def run(*change):
        write(tmp_path, *change)
        loops = import_module("kept_loops")
        answer = loops.total(loops.kept_limits.Span(low=1, high=2))
        for name in SOURCES:
            del sys.modules[name]
        return answer, bool(loops.total.stats.cache_hits)

    return run


@pytest.mark.parametrize(
    ("change", "answer"),
    [
        (("kept_limits", "100", "200"), 224),
        (("kept_helpers", "10", "20"), 144),
        (("kept_helpers", "+ STEP", "- STEP"), 84),
        (("kept_loops", "2 * number", "3 * number"), 136),
        (("kept_limits", "low: int\n    high: int", "high: int\n    low: int"), 24),
    ],
)
def test_a_change_to_anything_that_is_compiled_in_compiles_again(run, change, answer):
    assert run() == (124, False)
    assert run(*change) == (answer, False)


@pytest.mark.parametrize(
    "change",
    [
        ("kept_limits", "UNUSED = 1", "UNUSED = 2"),
        ("kept_loops", "Words.", "Other words."),
        ("kept_helpers", "STEP = 10", "# A comment.\nSTEP = 10"),
    ],
)
def test_other_changes_keep_the_machine_code(run, change):
    run()
    assert run(*change) == (124, True)


def test_fields_that_move_in_an_argument_are_noticed():
    fingerprints = set()
    for fields in ("low: int\n    high: int", "high: int\n    low: int"):
        names = {}
        exec(SOURCES["kept_limits"].replace("low: int\n    high: int", fields), names)
        exec("def top(spans: list[Span]): return spans[0].high", names)
        fingerprints.add(compiled_cache.fingerprint(names["top"]))
    assert len(fingerprints) == 2


def test_another_process_finds_the_same_fingerprint():
    program = (
        "from engine.tree.growth import _grow as f; import engine.compiled_cache as c; print(c.fingerprint(f.py_func))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "random"}
    printed = subprocess.run([sys.executable, "-c", program], cwd=ROOT, env=environment, capture_output=True, text=True)
    assert printed.stdout.strip() == compiled_cache.fingerprint(import_module("engine.tree.growth")._grow.py_func)


def test_threads_share_one_folder_and_leave_numbas_setting_alone(tmp_path, monkeypatch):
    class Watched(type(numba.config)):
        def __setattr__(self, name, value):
            assert name != "CACHE_DIR"
            super().__setattr__(name, value)

    def add(step):
        function = compiled(lambda number: number + step)
        return function(1), Path(function.stats.cache_path)

    monkeypatch.setattr(compiled_cache, "cache_folder", lambda: tmp_path)
    monkeypatch.setattr(numba.config, "__class__", Watched)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(add, range(4))) == [(1 + step, tmp_path) for step in range(4)]
