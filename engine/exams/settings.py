"""How the tree is to be grown and tested."""

from dataclasses import dataclass

from engine.errors import InputError
from engine.settings import SEED, Settings, setting
from engine.tree import TreeSettings
from engine.wording import say

PAPER_TEST_SHARE = 140 / 550
_TREE = TreeSettings.declared()


@dataclass(frozen=True)
class ExamSettings(Settings):
    """None leaves a setting to the method."""

    method: str = setting(
        "tuned",
        say("Method"),
        say(
            "The tuned tree weighs every result equally and chooses its size by cross-validation. "
            "The paper's is plain C4.5, with one split into training and test students."
        ),
        choices=("tuned", "paper"),
    )
    confidence: float | None = _TREE["confidence"].or_none().field()
    min_leaf: float | None = _TREE["min_leaf"].or_none().field()
    missing: str | None = _TREE["missing"].or_none().field()
    test_share: float | None = setting(
        None,
        say("Share of test students"),
        say("For the paper's method only. The paper tests on 140 of 550 students."),
        low=0.0,
        high=0.9,
        optional=True,
    )
    seed: int = SEED.field()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.test_share is not None and self.is_tuned:
            raise InputError(
                say('test_share applies only to method="paper". The tuned tree is tested on every student in turn.'),
                culprit=("test_share",),
            )

    @property
    def is_tuned(self) -> bool:
        return self.method == "tuned"

    @property
    def missing_rule(self) -> str:
        return self.missing or (TreeSettings.missing if self.is_tuned else "drop")
