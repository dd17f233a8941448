"""The shape that every study shares."""

from dataclasses import dataclass

import pytest

from engine import InputError
from engine.settings import setting
from engine.spec import Inputs, Spec
from engine.study import Study, step
from tests.support import FILES


@dataclass(frozen=True)
class Sums(Spec):
    factor: int = setting(1, "Factor", "", low=1, high=9)
    offset: int = setting(0, "Offset", "", low=0, high=9)


def study_of(inputs, log):
    class Summing(Study[Sums]):
        @step("Counting")
        @staticmethod
        def rows(inputs):
            log.append("rows")
            return inputs.load(lambda tables, skip=0: sum(len(table.cells) for table in tables) - skip)

        @step("Scaling")
        @staticmethod
        def scaled(rows, factor):
            log.append("scaled")
            return rows * factor

        @step("Shifting")
        @staticmethod
        def shifted(scaled, offset):
            return scaled + offset

    return Summing(Sums(inputs), source_of=lambda file: log.append(file.name) or FILES / "grades" / file.name)


def test_a_step_is_computed_once_for_the_settings_that_it_uses():
    log = []
    study = study_of(Inputs(["expected.csv"]), log)
    assert study.shifted.known() is None
    assert [study.shifted(), study.changed(offset=2).shifted(), study.changed(factor=3).shifted()] == [5, 7, 15]
    assert study.changed(inputs=Inputs(["expected.csv", "survey.csv"], options={"skip": 1})).rows() == 10
    assert log == ["expected.csv", "rows", "scaled", "scaled", "survey.csv", "rows"]


def test_an_option_or_setting_that_does_not_exist_is_an_error():
    with pytest.raises(InputError, match="no option “nonsense”") as raised:
        study_of(Inputs(["expected.csv"], options={"nonsense": 1}), []).rows()
    assert raised.value.culprit == ("nonsense",)
    with pytest.raises(InputError, match="no setting “nonsense”"):
        Sums.from_data({"nonsense": 1})
