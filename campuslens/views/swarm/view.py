"""The Swarm page's files, settings, answer and tabs."""

import numpy as np

from campuslens.canvas import Canvas, Intake, Slot, Tab, View
from campuslens.views.swarm import CARD, experiments, search
from campuslens.views.swarm.experiments import METHOD_NAMES
from campuslens.views.swarm.search import DrawnSwarm
from engine.swarm import Partition, Proof, SwarmSettings, SwarmSpec
from engine.swarm.settings import USUAL_SIZES
from engine.wording import say, say_count, together

_METHOD = say(
    "The energy H counts frustrated edges: negative ones inside a community, and positive ones between two. A "
    "population of partitions searches for the least H, after Bai Xiaoyan's paper. The lower bound comes from cycles "
    "with exactly one negative edge, each of which must hold a frustrated edge."
)
_NO_ENEMIES = (
    say(
        "This network has no negative edge, so there is nothing to balance: one community of everybody frustrates none."
    ),
    say("If the signs are ratings, such as 1 to 5, set the neutral rating above: lower ones count as negative."),
)
_TABS = (
    Tab("search", say("The search"), search.the_search),
    Tab("communities", say("Communities"), search.communities),
    Tab("flips", say("Flip to balance"), search.flips),
    Tab("runs", say("Repeated runs"), experiments.repeated_runs),
    Tab("sweep", say("Parameter sweep"), experiments.parameter_sweep),
)


def _controls(network: object, out: Canvas) -> None:
    method = out.setting("search.method", labels=METHOD_NAMES, resets=["search.particles", "search.iterations"])
    usual = dict(zip(("particles", "iterations"), USUAL_SIZES[method], strict=True))
    with out.fold(say("Expert settings"), "expert"):
        for name in SwarmSettings.declared():
            if name != "method" and SwarmSettings(method).uses(name):
                out.setting(f"search.{name}", usual.get(name))


def _has_enemies(study: DrawnSwarm) -> bool:
    return bool((study.network().signs < 0).any())


def _answer(study: DrawnSwarm, out: Canvas) -> None:
    if not _has_enemies(study):
        out.finding(_NO_ENEMIES)
        return
    result, proof = study.result(), None
    meaning = say(
        "A frustrated edge joins enemies in one community, or friends in two. All in one would give {count:,}.",
        count=np.count_nonzero(result.network.signs < 0),
    )
    answer = out.block()
    with out.part():  # the answer does not wait for its bound
        proof = study.proof.known() or study.quick_bound()
    with answer:
        out.finding([together([_division(result), _frustration(result, proof)]), meaning])


def _division(result: Partition) -> str:
    sizes = np.bincount(result.communities)
    groups = say_count(
        "{nodes:,} nodes form {count} community.",
        "{nodes:,} nodes form {count:,} communities.",
        int(np.sum(sizes > 1)),
        nodes=sizes.sum(),
    )
    loners = int(np.sum(sizes == 1))
    return together(
        [
            groups,
            say_count("{count} node is left alone.", "{count:,} nodes are left alone.", loners) if loners else None,
        ]
    )


def _frustration(result: Partition, proof: Proof | None) -> str:
    facts = {"energy": result.energy, "edges": len(result.network.signs)}
    if proof is None:
        return say("{energy:,} of {edges:,} edges are frustrated.", **facts)
    if proof.lower_bound == result.energy:
        return say("{energy:,} of {edges:,} edges are frustrated, which is optimal.", **facts)
    return say_count(
        "{energy:,} of {edges:,} edges are frustrated, which is at most {count} edge above the optimum.",
        "{energy:,} of {edges:,} edges are frustrated, which is at most {count:,} edges above the optimum.",
        result.energy - proof.lower_bound,
        **facts,
    )


VIEW = View(
    CARD,
    DrawnSwarm,
    SwarmSpec,
    Intake(
        "inputs",
        "network",
        Slot(say("Signed network"), say("An edge list or an adjacency matrix; or Pajek, GraphML, GML or GEXF.")),
    ),
    _controls,
    _answer,
    tabs=lambda study: _TABS if _has_enemies(study) else (),
    method=lambda study: _METHOD,
    rehearsal={"runs": 1, "cell_runs": 1, "proof_rounds": 1},
)
