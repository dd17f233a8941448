"""Compiling in the background on first use, so that the first page appears at once."""

import io
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from threading import Thread
from typing import Any

from campuslens.site import sample_bytes
from campuslens.views import Card, cards
from engine.errors import InputError
from engine.spec import Inputs
from engine.wording import say

EXPLANATION = say("First use: CampusLens is compiling its methods for this computer. It takes about a minute, once.")


@cache
def start() -> None:
    Thread(target=warm_up, name="warm-up", daemon=True).start()


def is_done() -> bool:
    return _marker().exists()


def warm_up() -> None:
    if is_done():
        return
    for card in cards().values():
        _rehearse(card)
    with suppress(OSError):  # numba has found a place of its own, and this only silences the explanation
        _marker().parent.mkdir(parents=True, exist_ok=True)
        _marker().touch()


def _marker() -> Path:
    # Imported late, like the views: the engine takes a second to load.
    from engine.compiled import cache_folder

    return cache_folder() / "compiled"


def _rehearse(card: Card) -> None:
    """Run every step of a study on its sample."""
    view = card.view()
    inputs: dict[str, Any] = {field: Inputs(names[:1], names[1:]) for field, names in card.samples[0].by_intake.items()}
    spec = replace(view.spec.from_choices(view.rehearsal), **inputs)
    study = view.study(spec, source_of=lambda file: io.BytesIO(sample_bytes(file.name)))
    for name in study.steps:
        with suppress(InputError):  # a step may need files that the sample does not have
            getattr(study, name)()
