"""The vocabulary's files are read as one."""

import tomllib
from collections import Counter
from importlib.resources import files


def test_no_name_is_defined_twice():
    names = Counter(
        (section, name)
        for path in (files("engine.tables") / "vocabulary").iterdir()
        for section, entries in tomllib.loads(path.read_text(encoding="utf-8")).items()
        if isinstance(entries, dict)
        for name in entries
    )
    assert [name for name, count in names.items() if count > 1] == []
