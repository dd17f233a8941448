"""Balancing a signed network: communities with the fewest frustrated edges."""

from engine.swarm.bounds import Proof, lower_bound, prove
from engine.swarm.experiments import Finished, cells_table, repeat, runs_table, summarise, sweep
from engine.swarm.network import SignedNetwork
from engine.swarm.search import METHODS, Partition, partition, rounds
from engine.swarm.settings import Snapshot, SwarmSettings
from engine.swarm.study import SwarmSpec, SwarmStudy

__all__ = [
    "METHODS",
    "Finished",
    "Partition",
    "Proof",
    "SignedNetwork",
    "Snapshot",
    "SwarmSettings",
    "SwarmSpec",
    "SwarmStudy",
    "cells_table",
    "lower_bound",
    "partition",
    "prove",
    "repeat",
    "rounds",
    "runs_table",
    "summarise",
    "sweep",
]
