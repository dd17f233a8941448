"""The boxes in which a user gives groups their own names."""

from typing import Any

from campuslens.canvas import Canvas, Changes
from engine.library import ReaderStudy
from engine.library.likeness import same_groups
from engine.wording import quoted, say


def rename(study: ReaderStudy, out: Canvas, community: int, label: str = say("Your name for it"), **look: Any) -> None:
    """A box for a group's name. Emptied, it gives the default back."""
    groups, given = study.described(), study.spec.group_names
    key, default = groups.loc[community, ["key", "name"]]

    def names_with(name: str) -> Changes:
        names = dict(out.get("group_names", {}))
        names.pop(same_groups(groups["key"], names)[community], None)
        return {"group_names": names | ({key: name.strip()} if name.strip() else {})}

    name = given.get(same_groups(groups["key"], given)[community], "")
    out.control(
        "typed", label, f"name.{community}.{str(key)[:12]}", name, resets=names_with, placeholder=default, **look
    )


def rename_all(study: ReaderStudy, out: Canvas) -> None:
    given = study.spec.group_names
    in_use = same_groups(study.described()["key"], given)
    with out.fold(say("Rename the groups"), "renaming"):
        with out.row():
            for community in range(len(in_use)):
                rename(study, out, community, say("Group {number}", number=community + 1), width=250)
        if unused := [name for key, name in given.items() if key not in in_use]:
            note = say(
                "No group is now like those that you called {names}. A name returns if its group does.",
                names=quoted(unused, 40),
            )
            out.caption(note)
            out.button(say("Forget those names"), {"group_names": {key: given[key] for key in in_use if key}})
