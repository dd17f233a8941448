"""The Swarm study: its spec and its steps."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from engine.errors import InputError
from engine.progress import Progress
from engine.settings import setting
from engine.spec import Spec
from engine.study import Opened, Study, step
from engine.swarm.bounds import PROOF_ROUNDS, Proof, lower_bound, prove
from engine.swarm.experiments import RUNS, SWEEPABLE, Finished, repeat, sweep
from engine.swarm.network import SignedNetwork
from engine.swarm.search import METHODS, Partition, partition
from engine.swarm.settings import SwarmSettings
from engine.wording import say

_SWEPT = say("The parameter to sweep.")
_VALUES = say("The values to try.")


@dataclass(frozen=True)
class SwarmSpec(Spec):
    search: SwarmSettings = field(default_factory=SwarmSettings)
    proof_rounds: int = PROOF_ROUNDS.field()
    methods: Sequence[str] = setting(tuple(METHODS), say("Methods"), say("Each runs at its own usual size."))
    runs: int = RUNS.field()
    rows: str = setting("particles", say("Rows"), _SWEPT, choices=SWEEPABLE)
    row_values: Sequence[float] = setting((1, 2, 4, 8), say("Values of the rows"), _VALUES)
    columns: str = setting("iterations", say("Columns"), _SWEPT, choices=SWEEPABLE)
    column_values: Sequence[float] = setting((1, 2, 4, 8), say("Values of the columns"), _VALUES)
    cell_runs: int = replace(RUNS, default=5, label=say("Runs a cell")).field()


class SwarmStudy(Study[SwarmSpec]):
    @step(say("Recognising the columns"))
    @staticmethod
    def network(inputs: Opened) -> SignedNetwork:
        return inputs.load(SignedNetwork.from_edges)

    @step(say("Searching"))
    @staticmethod
    def result(network: SignedNetwork, search: SwarmSettings, progress: Progress) -> Partition:
        return partition(network, settings=search, progress=progress)

    @step(say("Counting the ties"))
    @staticmethod
    def communities(result: Partition) -> pd.DataFrame:
        """Each community's size, and its edges by kind."""
        network, labels = result.network, result.communities
        first, second, count = labels[network.sources], labels[network.targets], labels.max() + 1
        inside, friends = first == second, network.signs > 0
        outside = ~inside & friends
        return pd.DataFrame(
            {
                "community": np.arange(count),
                "nodes": np.bincount(labels),
                "friends_inside": np.bincount(first[inside & friends], minlength=count),
                "enemies_inside": np.bincount(first[inside & ~friends], minlength=count),
                "friends_outside": np.bincount(np.append(first[outside], second[outside]), minlength=count),
            }
        )

    @step(say("Bounding the optimum"))
    @staticmethod
    def quick_bound(result: Partition, progress: Progress) -> Proof:
        bound = lower_bound(result.network, result.communities, progress)
        return Proof(bound, result.energy, result.communities)

    @step(say("Trying to prove it optimal"), on_request=True)
    @staticmethod
    def proof(result: Partition, proof_rounds: int, progress: Progress) -> Proof:
        return prove(result.network, result.communities, proof_rounds, progress)

    @step(say("Running the experiment"), on_request=True)
    @staticmethod
    def repeated_runs(
        network: SignedNetwork,
        search: SwarmSettings,
        methods: Sequence[str],
        runs: int,
        progress: Progress,
        finished: Finished,
    ) -> pd.DataFrame:
        usual_sizes = replace(search, particles=None, iterations=None)
        return repeat(network, methods, runs, progress, settings=usual_sizes, finished=finished)

    @step()
    @staticmethod
    def axes(
        rows: str, row_values: Sequence[float], columns: str, column_values: Sequence[float]
    ) -> Mapping[str, Sequence[float]]:
        if rows == columns or not (row_values and column_values):
            raise InputError(say("A sweep needs two different parameters, and at least one value of each."))
        return {rows: row_values, columns: column_values}

    @step(say("Sweeping the parameters"), on_request=True)
    @staticmethod
    def sweep(
        network: SignedNetwork,
        search: SwarmSettings,
        axes: Mapping[str, Sequence[float]],
        cell_runs: int,
        progress: Progress,
        finished: Finished,
    ) -> pd.DataFrame:
        return sweep(network, axes, cell_runs, progress, settings=search, finished=finished)
