"""The one flow from an uploaded file to something that a page can analyse."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

import streamlit as st

from campuslens.snippets import Code, call
from campuslens.widgets import preview
from campuslens.widgets.controls import Choices
from campuslens.widgets.text import markdown
from campuslens.widgets.upload import LAYOUT_OPTIONS, File, sample_file, uploaded_file
from campuslens.widgets.work import Memory
from engine import InputError
from engine.tables import Table
from engine.wording import quoted

Value = TypeVar("Value")


class Upload(NamedTuple):
    """An uploader. `name` is what the file is called in messages, and the loader's option for a second file."""

    name: str
    label: str
    help: str
    sample: str | None = None


@dataclass(frozen=True)
class Intake(Generic[Value]):
    """How a page takes files. `load` returns something with a `reading`; `roles` are its column options.

    `controls` draws the page's own reading options. It is given None if the file could not be loaded.
    """

    page: str
    load: Callable[..., Value]
    roles: Mapping[str, str]
    main: Upload
    second: Upload | None = None
    controls: Callable[[Choices, Table, Value | None], None] | None = None


@dataclass(eq=False)
class Loaded(Generic[Value]):
    """One reading of a page's files, with all that has been worked out from it and chosen about it."""

    value: Value
    files: dict[str, File]
    layouts: dict[str, dict[str, object]]
    options: dict[str, Any]
    choices: Choices
    memory: Memory = field(default_factory=Memory)

    @property
    def names(self) -> str:
        return quoted(file.name for file in self.files.values())

    @property
    def simulated(self) -> bool:
        return all(file.simulated for file in self.files.values())

    def code(self, loader: str) -> Code:
        """The call that loads the same thing in Python."""
        sources = {
            role: call("open_table", file.name, **self.layouts[role]) if self.layouts[role] else file.name
            for role, file in self.files.items()
        }
        return call(loader, sources.pop(next(iter(sources))), **sources, **self.options)


def take(intake: Intake[Value]) -> Loaded[Value]:
    """Draw the uploaders and the preview. A wrong file gets a sentence, and the earlier result stays."""
    files = _files(intake)
    main, latest = files[intake.main.name], f"{intake.page} loaded"
    notice, understood = st.container(), st.container()
    table = loaded = None
    try:
        with notice:
            table = main.table()
            loaded = st.session_state[latest] = _load(intake, files)
    except InputError as error:
        with notice:
            _explain(error, main)
        asking = error.question is not None

    if intake.controls and table is not None:
        with st.sidebar:
            intake.controls(main.choices, table, loaded.value if loaded else None)
    with understood:
        preview.show(list(files.values()), table, loaded.value.reading if loaded else None, intake.roles)  # type: ignore[attr-defined]
    if loaded is None:
        loaded = st.session_state.get(latest) or _load(intake, _samples(intake))
        # A result for these very files, but other choices, would pass for the new one.
        if asking or loaded.files == files:
            st.stop()
        notice.caption(
            markdown(f"Still showing the result for {'the simulated sample' if loaded.simulated else loaded.names}.")
        )
    return loaded


def _files(intake: Intake[Any]) -> dict[str, File]:
    with st.sidebar:
        uploads = {
            upload.name: uploaded_file(f"{intake.page}.{upload.name}", upload.label, upload.help)
            for upload in (intake.main, intake.second)
            if upload
        }
    # A sample survey goes with the sample's marks only.
    files = {} if uploads[intake.main.name] else _samples(intake)
    return files | {name: file for name, file in uploads.items() if file}


def _samples(intake: Intake[Any]) -> dict[str, File]:
    uploads = (intake.main, intake.second)
    return {
        each.name: sample_file(f"{intake.page}.{each.name}", each.sample) for each in uploads if each and each.sample
    }


def _load(intake: Intake[Value], files: dict[str, File]) -> Loaded[Value]:
    tables = {name: file.table() for name, file in files.items()}
    main, table = files[intake.main.name], tables.pop(intake.main.name)
    options = {
        name: value
        for name, value in main.choices.items()
        if name not in LAYOUT_OPTIONS and value not in (None, [], {})
    }
    layouts = {name: file.layout for name, file in files.items()}

    def load(_: object) -> Loaded[Value]:
        return Loaded(intake.load(table, **tables, **options), files, layouts, options, Choices(f"{intake.page}.view"))

    return main.memory.get(
        "Recognising the columns", (options, layouts, [file.serial for file in files.values()]), load
    )


def _explain(error: InputError, file: File) -> None:
    if error.question is None:
        st.error(markdown(error), icon=":material/error:")
        return
    file.questions[error.question.option] = error.question
    st.info(
        markdown(f"One question about {quoted([file.name])} before it can be analysed."),
        icon=":material/help:",
    )
