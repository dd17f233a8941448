"""The workspace file, and the settings file that is the same without records. `docs/workspace.md` has the format."""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from typing import Any, NamedTuple

from campuslens.canvas import View
from campuslens.results import Results
from campuslens.views import cards
from campuslens.workspace import Desk, Pin, Workspace, checksum_of
from engine import __version__, limits
from engine.errors import InputError
from engine.settings import frozen
from engine.spec import Inputs, Spec
from engine.study import Study
from engine.wording import quoted, say

VERSION = 2
_WORKSPACE, _SETTINGS = "campuslens-workspace", "campuslens-settings"
_MANIFEST = "workspace.json"
_MANIFEST_MEGABYTES = 16
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, LookupError, TypeError, AttributeError)


class _Page(NamedTuple):
    """One page as it was saved."""

    spec: Spec
    tab: str | None
    started: list[str]
    pins: list[Pin]


def fits_in_a_file(workspace: Workspace) -> bool:
    """Whether the saved file is sure to be one that can be uploaded and opened."""
    megabytes = sum(map(len, workspace.contents.values())) / limits.MEGABYTE + _MANIFEST_MEGABYTES
    return megabytes <= min(limits.FILE_MEGABYTES.most, limits.UNPACKED_MEGABYTES.most)


def save_workspace(workspace: Workspace) -> bytes:
    pages, checksums = {}, set[str]()
    for page, desk in workspace.desks.items():
        view = cards()[page].view()
        spec = desk.spec(view.spec)
        pins = [asdict(pin) for pin in desk.pins]
        started = _started(view, spec, desk.results)
        pages[page] = {"spec": spec.to_data(), "tab": desk.choices.get("tab"), "started": started, "pins": pins}
        checksums = checksums.union(*(inputs.checksums for inputs in spec.all_inputs().values()))
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_MANIFEST, _manifest(_WORKSPACE, pages))
        for checksum in sorted(checksums):
            archive.writestr(f"files/{checksum}", workspace.contents[checksum])
    return output.getvalue()


def save_settings(workspace: Workspace) -> bytes:
    pages = {}
    for page, desk in workspace.desks.items():
        spec = desk.spec(cards()[page].view().spec)
        unfiled = {name: asdict(Inputs(options=inputs.options)) for name, inputs in spec.all_inputs().items()}
        pages[page] = {"spec": spec.to_data() | unfiled}
    return _manifest(_SETTINGS, pages)


def _manifest(kind: str, pages: Mapping[str, Any]) -> bytes:
    manifest = {"format": kind, "version": VERSION, "written_by": __version__, "pages": pages}
    return json.dumps(manifest, ensure_ascii=False, indent=1).encode()


def _started(view: View, spec: Spec, results: Results) -> list[str]:
    """The long steps that were asked for, and not stopped."""
    study: Study[Any] = view.study(spec)
    jobs = {name: results.job_of(study.work(name)) for name, step in study.steps.items() if step.on_request}
    return sorted(results.wanted | {name for name, job in jobs.items() if job and not job.is_stopped})


def open_saved(workspace: Workspace, content: bytes) -> str:
    """Open a workspace or settings, and say what was done. Nothing changes until all of the file has been read."""
    try:
        is_workspace = content.startswith(b"PK")
        pages, files = _unzipped(content) if is_workspace else (_pages(content, _SETTINGS), {})
    except InputError:
        raise
    except (*_DAMAGE, ValueError) as error:
        raise _damaged() from error
    if not is_workspace:
        for page, saved in pages.items():
            _carry(workspace.desk(page), saved.spec)
        return say("The settings are in use, for these files and the next, wherever they apply.")
    workspace.forget()
    workspace.contents.update(files)
    for page, saved in pages.items():
        _restore(workspace.desk(page), saved)
    return say("The workspace is open.")


def _damaged() -> InputError:
    return InputError(say("This is no CampusLens workspace or settings file, or it is damaged. Nothing was changed."))


def _unzipped(content: bytes) -> tuple[dict[str, _Page], dict[str, bytes]]:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.UNPACKED_MEGABYTES.check(sum(part.file_size for part in archive.infolist()) / limits.MEGABYTE)
        with archive.open(_MANIFEST) as manifest:
            pages = _pages(manifest.read(_MANIFEST_MEGABYTES * limits.MEGABYTE), _WORKSPACE)
        all_inputs = [inputs for page in pages.values() for inputs in page.spec.all_inputs().values()]
        checksums = {checksum for inputs in all_inputs for checksum in inputs.checksums}
        files = {checksum: archive.read(f"files/{checksum}") for checksum in checksums}
    if any(checksum_of(content) != checksum for checksum, content in files.items()):
        raise _damaged()
    return pages, files


def _pages(text: bytes, kind: str) -> dict[str, _Page]:
    manifest = json.loads(text[: _MANIFEST_MEGABYTES * limits.MEGABYTE])
    if manifest["format"] != kind:
        raise _damaged()
    if manifest["version"] > VERSION:
        newer = say(
            "This file was saved by a newer CampusLens, {version}. Upgrade to open it. Nothing was changed.",
            version=quoted([manifest["written_by"]]),
        )
        raise InputError(newer)
    try:
        return {page: _page(page, saved) for page, saved in manifest["pages"].items()}
    except InputError as error:
        raise _damaged() from error


def _page(page: str, saved: Mapping[str, Any]) -> _Page:
    spec = cards()[page].view().spec.from_data(saved["spec"])
    pins = [Pin(**frozen(pin)) for pin in saved.get("pins", ())]
    if any(len(set(map(len, table))) != 1 for pin in pins for table in pin.tables):
        raise _damaged()
    for pin in pins:  # whatever is wrong in one must show now, and not on the page
        spec.from_data(pin.spec)
        for key in pin.grids:
            pin.grid(key)
    return _Page(spec, saved.get("tab"), [str(name) for name in saved.get("started", ())], pins)


def _choices(spec: Spec) -> dict[str, Any]:
    return {name: value for name, declared, value in spec.settings() if value != declared.default}


def _restore(desk: Desk, saved: _Page) -> None:
    desk.choices.update(_choices(saved.spec), tab=saved.tab)
    desk.pins.extend(saved.pins)
    desk.results.wanted.update(saved.started)
    for name, inputs in saved.spec.all_inputs().items():
        desk.trays[name].restore(inputs)


def _carry(desk: Desk, spec: Spec) -> None:
    desk.carried = _choices(spec)
    for name, _, _ in spec.settings():
        desk.choices.pop(name, None)
    desk.choices.update(desk.carried)
    for name, inputs in spec.all_inputs().items():
        desk.trays[name].carry(inputs.options)
