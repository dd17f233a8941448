import io

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from campuslens.figures.gexf import to_gexf
from engine import InputError
from engine.swarm import SignedNetwork, partition
from engine.tables import to_csv, to_workbook
from tests.support import fault, file

EDGES = [["a", "b", 1], ["a", "c", -1], ["b", "c", -1]]
FORMS = {
    "plus and minus": "from,to,sign\na,b,+\na,c,-\nb,c,−\n",
    "words": "Source;Target;Relation\na;b;friend\nc;a;Enemy\nb;c;enemy\n",
    "ratings with times": "SOURCE,TARGET,RATING,TIME\na,b,10,1\na,c,-3,2\nb,c,-0.5,3\n",
    "comments between the edges": "a\tb\t1\na\tc\t-1\n#later\nb\tc\t-1\n",
    "no header": "a,b,1\na,c,-1\nb,c,-1\n",
    "unknown headers": "tribe,other,feeling\na,b,1\na,c,-1\nb,c,-1\n",
    "matrix": ",a,b,c\na,0,1,-1\nb,1,0,-1\nc,-1,-1,0\n",
    "half a matrix": "node,a,b,c\na,,1,-1\nb,,,-1\nc,,,\n",
    "a triangle without its empty row and column": ",a,b\nb,1,\nc,-1,-1\n",
    "a matrix in another order": ",c,a,b\na,-1,0,1\nb,-1,1,0\nc,0,-1,-1\n",
    "a matrix of plus and minus": ",a,b,c\na,X,+,-\nb,+,X,-\nc,-,-,X\n",
    "a matrix with numbered columns": ",V1,V2,V3\na,0,1,-1\nb,1,0,-1\nc,-1,-1,0\n",
    "a matrix with totals": ",a,b,c,Total\na,0,1,-1,0\nb,1,0,-1,0\nc,-1,-1,0,-2\n",
    "a numbered class list": "No.,name,1,2,3\n1,a,,1,-1\n2,b,1,,-1\n3,c,-1,-1,\n",
    "a weight beside the sign": "source,target,weight,type\na,b,3,positive\na,c,2,negative\nb,c,2,negative\n",
    "correlations": ",a,b,c\na,1,0.4,-0.2\nb,0.4,1,-0.7\nc,-0.2,-0.7,1\n",
    "the sign in the middle": "a\tinhibits\tc\na\tactivates\tb\nb\tinhibits\tc\n",
    "numbered rows": "No.,Gene A,Gene B,Effect\n1,a,b,2.5\n2,a,c,-1\n3,b,c,-3\n",
    "a time before the sign": "a b 1700000000 1\na c 1700000001 -1\nb c 1700000002 -1\n",
}


def triples(network):
    return network.edges.to_numpy().tolist()


def decision(network, option):
    return next(each for each in network.reading.decisions if each.question.option == option)


def random_matrix(size, seed):
    """A ring holds it together, and has both signs."""
    upper = np.triu(np.random.default_rng(seed).integers(-1, 2, (size, size)), 2) + np.diag(
        np.resize([1, -1], size - 1), 1
    )
    return upper + upper.T


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_a_network(form):
    assert triples(SignedNetwork.from_edges(file(FORMS[form]))) == EDGES


def test_a_matrix_as_a_data_frame_or_as_bare_numbers():
    matrix = pd.DataFrame([[0, 1, -1], [1, 0, -1], [-1, -1, 0]], list("abc"), list("abc"))
    assert SignedNetwork.from_edges(matrix).edges.to_numpy().tolist() == EDGES
    bare = SignedNetwork.from_edges(file("0,1,0,-1\n1,0,0,0\n0,0,0,0\n-1,0,0,0\n"))
    assert (len(bare.nodes), bare.edges.to_numpy().tolist()) == (4, [["1", "2", 1], ["1", "4", -1]])


def test_loops_repeats_and_conflicts_are_resolved_and_counted():
    network = SignedNetwork.from_edges(file("source,target,sign\na,a,1\na,b,1\nb,a,1\na,b,-1\na,c,1\nc,a,-1\nb,c,0\n"))
    assert network.edges.to_numpy().tolist() == [["a", "b", 1]]
    assert list(network.reading.set_aside.values()) == [1, 1, 2, 1, 1]


def test_ratings_are_split_at_the_neutral_one():
    network = SignedNetwork.from_edges(file("source,target,rating\na,b,5\na,c,1\nb,c,2\nc,d,3\n"), neutral=3)
    assert network.edges.to_numpy().tolist() == EDGES


def test_words_that_are_no_signs_are_refused():
    with pytest.raises(InputError, match="“cousin”"):
        SignedNetwork.from_edges(file("source,target,sign\na,b,cousin\n"))


@pytest.mark.parametrize(
    ("name", "edges"),
    [
        *((name, 28) for name in ("hash-comments.txt", "count-line.txt", "konect.txt", "pajek.net", "signed.graphml")),
        *((path.name, 25) for path in sorted(fault("networks").glob("matrix-*"))),
    ],
)
def test_files_as_researchers_bring_them(name, edges):
    network = SignedNetwork.from_edges(fault(f"networks/{name}"))
    assert (len(network.nodes), len(network.signs)) == (8, edges)
    assert network.reading.headline == f"{edges} edges among 8 nodes"
    assert (decision(network, "layout").summary == "read as a matrix") == name.startswith("matrix")


def test_a_stray_tab_and_ucinet():
    assert len(SignedNetwork.from_edges(fault("networks/stray-tab.txt")).signs) == 70
    with pytest.raises(InputError, match=r"UCINET.*Pajek"):
        SignedNetwork.from_edges(fault("networks/ucinet.dat"))


@pytest.mark.parametrize("size", [3, 4, 5, 12, 70])
@pytest.mark.parametrize("names", ["n{}", "{}", "Ann Lee{}"])
@pytest.mark.parametrize(("top", "side"), [(True, True), (True, False), (False, True), (False, False)])
def test_every_layout_of_a_matrix(size, names, top, side):
    labels = [(names if top or side else "{}").format(number) for number in range(1, size + 1)]
    matrix = pd.DataFrame(random_matrix(size, size), labels, labels)
    wanted = sorted([*sorted(ends), sign] for *ends, sign in nx.from_pandas_adjacency(matrix).edges(data="weight"))
    for options in ({}, {"sep": "\t", "index_label": False}):
        text = matrix.to_csv(header=top, index=side, **options)
        assert triples(SignedNetwork.from_edges(file(text))) == wanted


@pytest.mark.parametrize("rows", [2, 3, 4, 5])
@pytest.mark.parametrize("columns", [3, 4])
def test_a_short_list_of_numbers_is_no_matrix(rows, columns):
    edges = [[1, 2, 1, 9], [1, 3, -1, 9], [2, 3, 1, 8], [3, 4, -1, 7], [4, 5, 1, 7]][:rows]
    network = SignedNetwork.from_edges(file(pd.DataFrame(edges).iloc[:, :columns].to_csv(header=False, index=False)))
    assert triples(network) == [[str(source), str(target), sign] for source, target, sign, _ in edges]


def test_the_user_has_the_last_word_on_the_layout():
    text = "0,1,1\n1,0,1\n1,2,0\n"
    assert len(SignedNetwork.from_edges(file(text)).signs) == 3
    assert triples(SignedNetwork.from_edges(file(text), layout="edges", neutral=0)) == [["0", "1", 1]]
    square = pd.DataFrame(np.random.default_rng(0).integers(-9, 9, (6, 6)), columns=list("abcdef"))
    with pytest.raises(InputError) as raised:
        SignedNetwork.from_edges(square)
    assert raised.value.question.option == "layout"
    assert SignedNetwork.from_edges(square, layout="matrix").nodes.tolist() == list("abcdef")


@pytest.mark.parametrize(
    "text",
    [
        fault("networks/weather.csv").read_text(),
        fault("networks/weather.csv").read_text().partition("\n")[2],
        "from,to,value\n2031-01-01,2031-01-02,5\n2031-01-02,2031-01-03,-6\n",
        "low,high,change\n1,5,-2\n5,7,3\n7,9,-4\n2,5,1\n3,7,2\n",
        "name,class,score\nAnn,A,50\nBo,B,70\n",
        "0.5,1.5,-2\n1.5,0.25,3\n2.5,0.5,1\n4.5,2.5,1\n7.5,1.5,2\n",
        "city,month,trend\nBern,May,1\nBern,June,-1\nChur,May,-1\nChur,June,0\nSion,May,1\n",
        "55,61,70\n61,80,55\n72,55,64\n80,72,90\n66,61,58\n",
    ],
    ids=["weather", "weather without a header", "bookings", "amounts", "marks", "measures", "trends", "bare marks"],
)
def test_a_table_that_is_no_network_is_asked_about(text):
    with pytest.raises(InputError) as raised:
        SignedNetwork.from_edges(file(text))
    assert raised.value.question.option == "source"


@pytest.mark.parametrize("names", [{"header": False}, {"index": False}, {"header": False, "index": False}])
@pytest.mark.parametrize("is_upper", [False, True])
@pytest.mark.parametrize("diagonal", [-1, 0])
@pytest.mark.parametrize("friends_of_the_first", [0, 7])
def test_a_triangle_is_the_whole_network(names, is_upper, diagonal, friends_of_the_first):
    signs = random_matrix(8, 0)
    signs[0, 1 : friends_of_the_first + 1] = signs[1 : friends_of_the_first + 1, 0] = 1
    whole, lower = pd.DataFrame(signs, list("abcdefgh"), list("abcdefgh")), np.tri(8, k=diagonal) > 0
    half = SignedNetwork.from_edges(file(whole.where(lower.T if is_upper else lower).to_csv(**names)))
    expected = SignedNetwork.from_edges(whole)
    assert np.array_equal(
        [half.sources, half.targets, half.signs], [expected.sources, expected.targets, expected.signs]
    )


def test_tabs_and_spaces_may_be_mixed():
    assert triples(SignedNetwork.from_edges(file("1 2\t1\n1\t3\t-1\n2  3\t-1 \n"))) == [
        ["1", "2", 1],
        ["1", "3", -1],
        ["2", "3", -1],
    ]


def test_signs_of_one_and_zero_are_asked_about():
    text = "source,target,sign\na,b,1\na,c,0\nb,c,0\n"
    with pytest.raises(InputError) as raised:
        SignedNetwork.from_edges(file(text))
    question = raised.value.question
    assert triples(SignedNetwork.from_edges(file(text), **{question.option: question.likeliest})) == EDGES


@pytest.mark.parametrize("delimiter", [" ", ",", "\t"])
@pytest.mark.parametrize("number", [int, np.float64])
def test_the_edge_list_that_networkx_writes(delimiter, number):
    graph = nx.Graph([(first, second, {"weight": number(sign), "year": 2020}) for first, second, sign in EDGES])
    assert triples(SignedNetwork.from_edges(file("\n".join(nx.generate_edgelist(graph, delimiter))))) == EDGES


def test_ratings_from_one_to_five_offer_their_middle():
    network = SignedNetwork.from_edges(file("source,target,rating\na,b,5\na,c,1\nb,c,2\n"))
    question, value, summary = decision(network, "neutral")
    assert (list(question.choices), question.any_number, value) == ([0, 3], True, 0)
    assert summary == "ratings above 0 are positive"
    assert "no edge is negative" in network.reading.notes[-1]
    assert decision(SignedNetwork.from_edges(file(FORMS["words"])), "neutral").summary is None
    assert triples(SignedNetwork.from_edges(file(",a,b,c\na,0,5,1\nb,0,0,2\nc,0,0,0\n"), neutral=3)) == EDGES


@pytest.mark.parametrize(
    ("options", "culprit"),
    [
        ({"neutral": 3}, "neutral"),
        ({"neutral": "x"}, "neutral"),
        ({"layout": "matrix"}, "layout"),
        ({"layout": "matrix", "sign": "Relation"}, "sign"),
        ({"source": "nothing"}, "source"),
    ],
)
def test_an_option_that_does_not_apply_is_named(options, culprit):
    with pytest.raises(InputError) as raised:
        SignedNetwork.from_edges(file(FORMS["words"]), **options)
    assert raised.value.culprit == (culprit,)


@pytest.mark.parametrize(
    "texts",
    [
        ["source,target,sign\na,b,1\n", "from,to,weight\na,c,-1\nb,c,-1\n"],
        ["a b 1\na c -1\n", "a c -1\nb c -1\n"],
        [",a,b,c\na,0,1,0\nb,1,0,0\nc,0,0,0\n", ",a,b,c\na,0,0,-1\nb,0,0,-1\nc,-1,-1,0\n"],
        [",a,b\na,0,1\nb,1,0\n", "source,target,sign\na,c,-1\nb,c,-1\n"],
    ],
)
def test_several_files_are_one_network(texts):
    assert triples(SignedNetwork.from_edges([file(text) for text in texts])) == EDGES


NAMES = ["007", "7", "NA", "None", "①", "1", "Ann Lee", "<x>", "张三"]


@pytest.fixture(scope="module")
def network():
    return SignedNetwork.from_edges(pd.DataFrame(random_matrix(len(NAMES), 0), NAMES, NAMES))


def test_our_own_downloads_read_back_with_ids_as_written(network):
    assert network.nodes.tolist() == sorted(NAMES)
    result = partition(network)
    gexf = to_gexf(result, [str(each) for each in range(len(NAMES))])
    for download in (
        network.edges,
        file(to_csv(network.edges)),
        file(to_workbook(network.edges)),
        file(gexf),
    ):
        assert triples(SignedNetwork.from_edges(download)) == triples(network)


@pytest.mark.parametrize("write", [nx.write_pajek, nx.write_graphml, nx.write_gml, nx.write_gexf])
def test_graph_formats_keep_names_signs_and_lone_nodes(network, write):
    graph, stream = nx.Graph(), io.BytesIO()
    graph.add_weighted_edges_from(triples(network))
    graph.add_node("lone")
    write(graph, stream)
    again = SignedNetwork.from_edges(stream)
    assert (triples(again), again.nodes.tolist()) == (triples(network), sorted([*NAMES, "lone"]))
