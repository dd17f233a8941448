"""A page with no files opens on a sample, which gives way to the user's files."""

from campuslens.site import sample_bytes, sample_name
from campuslens.tray import Tray
from campuslens.views import Sample
from campuslens.widgets import controls
from campuslens.widgets.screen import Screen
from engine.wording import say


def offer(screen: Screen) -> None:
    samples = {sample.name: sample for sample in screen.view.card.samples}
    main = screen.desk.trays[screen.view.intake.field]
    if not main.wanted.files:
        _use(screen, next(iter(samples.values())))
    first = main.wanted.files[0]
    shown = next((name for name in samples if first.simulated and first.name == sample_name(name)), None)
    if shown:
        _fill_gaps(screen, samples[shown])
    if first.simulated and len(samples) > 1:
        labels = {name: sample.files[name] for name, sample in samples.items()}
        key = screen.key("sample")
        controls.draw("select", say("Sample"), key, shown, lambda name: _use(screen, samples[name]), among=labels)


def withdraw(screen: Screen) -> None:
    """Simulated students must never be judged by what was learnt from real ones."""
    main = screen.desk.trays[screen.view.intake.field]
    if main.settled and not main.settled.files[0].simulated:
        _clear_others(screen)


def _use(screen: Screen, sample: Sample) -> None:
    _clear_others(screen)
    _fill(screen, screen.desk.trays[screen.view.intake.field], list(sample.files))


def _fill_gaps(screen: Screen, sample: Sample) -> None:
    """Bring back the sample's files wherever the user has taken their own away again."""
    for field, names in sample.by_intake.items():
        tray = screen.desk.trays[field]
        if all(file.simulated for file in tray.wanted.all_files) and len(tray.wanted.all_files) < min(len(names), 2):
            _fill(screen, tray, names)


def _fill(screen: Screen, tray: Tray, names: list[str]) -> None:
    uploads = [(sample_name(name), sample_bytes(name)) for name in names]
    screen.workspace.take(uploads, lambda files: tray.hold(files[:1], files[1:]), simulated=True)


def _clear_others(screen: Screen) -> None:
    for field, tray in list(screen.desk.trays.items()):
        if field != screen.view.intake.field and any(file.simulated for file in tray.wanted.files):
            del screen.desk.trays[field]
