"""The map, the groups' names, whether they are real, and their overlap with departments."""

import io
from itertools import combinations

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from sklearn.manifold import TSNE, trustworthiness
from sklearn.metrics.cluster import pair_confusion_matrix

from benchmarks import synthetic
from campuslens.figures.atlas import COLOURS, Atlas
from campuslens.figures.gexf import to_gexf
from campuslens.figures.plates import NARROW, plates
from engine import InputError, library
from engine.library.departments import departments_of_members, overlap
from engine.library.ties import network_under, strongest_ties
from tests.support import log_of, sample


@pytest.fixture(scope="module")
def loans():
    frame = library.load_loans(sample("loans"))
    return frame[frame["reader"] <= "R0400"]


@pytest.fixture(scope="module")
def found(loans):
    return library.communities(loans)


def places_of(found):
    return library.reader_map(found)[["x", "y"]].to_numpy()


def test_the_map_is_as_trustworthy_as_t_sne(found):
    tastes = found.placed.tastes
    maps = places_of(found), TSNE(random_state=0).fit_transform(tastes)
    ours, theirs = (trustworthiness(tastes, places, n_neighbors=15) for places in maps)
    assert ours >= theirs - 0.01


def test_the_map_the_names_and_the_check_do_not_depend_on_the_order_of_rows(loans, found):
    again = library.communities(loans.sample(frac=1, random_state=0))
    assert library.reader_map(again).equals(library.reader_map(found))
    assert library.reader_map(found)["reader"].tolist() == found.labels.index.tolist()
    assert library.describe(again).equals(library.describe(found))
    assert library.reality_check(again) == library.reality_check(found)


def test_the_fewest_readers_with_the_same_books_get_a_place_each():
    histories = {f"{camp}{reader}": [f"{camp}-{n}" for n in range(3)] for camp in "ab" for reader in range(6)}
    found = library.communities(log_of(histories, "reader", "book"))
    assert len(np.unique(places_of(found).round(3), axis=0)) == 12
    assert "too few loans to tell" in library.finding(found, library.describe(found), library.reality_check(found))[0]


def test_names_do_not_overlap_and_neighbours_differ_in_colour():
    found = library.communities(synthetic.loans(400, 6_000))
    atlas = Atlas.of(places_of(found), found.partition.communities, found.borderline, strongest_ties(found))
    assert found.count > len(COLOURS)
    nearest = np.linalg.norm(atlas.places[:, None] - atlas.places, axis=2).argsort(axis=1)[:, 1:5]
    are_apart = atlas.labels[:, None] != atlas.labels[nearest]
    colours = atlas.colours[atlas.labels]
    assert (colours[:, None] != colours[nearest])[are_apart].all()
    placed = plates([f"A rather long subject {n} · 信息科学与工程学院" for n in range(found.count)], atlas)
    pixels = placed.centres * [NARROW, placed.height]
    for one, other in combinations(range(found.count), 2):
        assert (abs(pixels[one] - pixels[other]) >= (placed.sizes[one] + placed.sizes[other]) / 2).any()


def test_ties_are_counted_from_the_network(loans):
    found = library.communities(loans, groups="far more")
    friends = found.partition.network.edges.query("sign > 0")
    ends = np.sort([found.labels[friends["source"]], found.labels[friends["target"]]], axis=0)
    counts = pd.DataFrame(ends.T).query("@ends[0] != @ends[1]").value_counts()
    ties = strongest_ties(found).set_index(["community", "other"])["pairs"]
    assert ties.tolist() == counts[ties.index].tolist() == sorted(ties, reverse=True)
    assert ties.iloc[0] == counts.max()


@pytest.mark.parametrize(
    ("cell", "unwanted"),
    [
        ("{topic}; Place {field}; Sort {field}", "Place|Sort"),
        ("{topic}--Place {field}--Sort {field}", "Place|Sort"),
        ("Place; Sort; {topic}", "Place|Sort"),
        ("{form}; {topic}", "Textbooks|Lehrbuch|教材"),
    ],
)
def test_groups_are_named_after_subjects(cell, unwanted):
    loans = synthetic.loans(150, 3_000, groups=3)
    numbers = loans["book"].str[1:].astype(int)
    cells = [
        cell.format(topic=f"Topic {n % 12:x}", field=n % 3, form=("Textbooks", "Lehrbuch", "教材")[n % 3])
        for n in numbers
    ]
    names = library.describe(library.communities(loans.assign(subject=cells), groups="far fewer"))["name"][:3]
    assert names.str.startswith("Topic").all()
    assert not names.str.contains(unwanted).any()
    assert names.is_unique


def test_a_name_stays_with_its_group_and_lands_on_no_other(loans, found):
    groups = library.describe(found)
    names = {key: f" Mine  {number}" for number, key in enumerate(groups["key"])}
    assert library.renamed(groups, names)["name"].tolist() == [f"Mine {number}" for number in range(found.count)]
    members = {f"Mine {number}": set(own.index) for number, own in found.labels.groupby(found.labels)}
    a_month_before = library.communities(loans[: -len(loans) // 20], seed=1)
    shuffled = library.communities(loans.assign(reader=np.random.default_rng(0).permutation(loans["reader"])))
    kept = []
    for other in (a_month_before, library.communities(loans, groups="far fewer"), shuffled):
        named = library.renamed(library.describe(other), names).query("name in @members")
        kept.append(len(named))
        for group in named.itertuples():
            own = set(other.labels.index[other.labels == group.community])
            assert len(members[group.name] & own) > 0.4 * len(members[group.name] | own)
    assert kept[0] >= 0.8 * found.count
    twins = library.renamed(groups, dict.fromkeys(groups["key"][:2], "Ours"))
    assert twins["name"][:3].tolist() == ["Ours", "Ours (2)", groups["name"][2]]
    with pytest.raises(InputError, match="must be text"):
        library.renamed(groups, {"key": 3})


def test_files_for_people_number_groups_from_one(found):
    groups, ids = library.describe(found), library.pseudonyms(found.loans)
    members = library.numbered(library.membership(found), groups).dropna(subset="group").set_index("reader")
    assert members["group_number"].tolist() == (found.labels + 1).tolist()
    graph = nx.read_gexf(io.BytesIO(to_gexf(network_under(found, ids), groups["name"], first=1)), relabel=True)
    assert list(graph) == sorted(ids[members.index])
    assert dict(graph.nodes(data="community")) == members["group_number"].rename(ids).to_dict()
    assert {frozenset(edge) for edge in graph.edges} == {
        frozenset(edge) for edge in found.partition.network.edges[["source", "target"]].map(ids.get).to_numpy()
    }


@pytest.mark.parametrize("readers", [30, 120])
def test_shuffled_loans_foretell_nothing(loans, readers):
    few = loans[loans["reader"] <= f"R{readers:04}"]
    for seed in range(3):
        found = library.communities(few.assign(reader=np.random.default_rng(seed).permutation(few["reader"])))
        assert "No real groups" in library.finding(found, library.describe(found), library.reality_check(found))[0]
    assert library.reality_check(library.communities(few)).groups_are_real


def test_the_overlap_with_departments_can_be_recounted(loans):
    loans = loans.assign(department=loans["department"].mask(loans["reader"].str.endswith("7")))
    found = library.communities(loans)
    departments = loans.groupby("reader")["department"].first()[found.labels.index]
    counts = pd.crosstab(found.labels, departments).stack()
    cells, _, finding = overlap(found)
    assert cells.set_index(["community", "department"])["readers"].to_dict() == counts[counts >= 5].to_dict()
    known = departments.notna()
    pairs = pair_confusion_matrix(departments[known], found.labels[known])
    assert f"group {pairs[1, 1] / pairs[1].sum():.0%} of the time; any two readers, " in finding[1]
    assert f"{known.sum()} of the {len(known)} readers in groups ({known.mean():.0%})" in finding[1]
    assert departments_of_members(found, discreet=True).count() == counts[counts >= 5].sum()
