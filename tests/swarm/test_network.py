import pandas as pd
import pytest

from engine import InputError
from engine.swarm import SignedNetwork
from tests.support import file

EDGES = [["a", "b", 1], ["a", "c", -1], ["b", "c", -1]]
FORMS = {
    "plus and minus": "from,to,sign\na,b,+\na,c,-\nb,c,−\n",
    "words": "Source;Target;Relation\na;b;friend\nc;a;Enemy\nb;c;enemy\n",
    "ratings with times": "SOURCE,TARGET,RATING,TIME\na,b,10,1\na,c,-3,2\nb,c,-0.5,3\n",
    "no header": "a,b,1\na,c,-1\nb,c,-1\n",
    "unknown headers": "tribe,other,feeling\na,b,1\na,c,-1\nb,c,-1\n",
    "matrix": ",a,b,c\na,0,1,-1\nb,1,0,-1\nc,-1,-1,0\n",
    "half a matrix": "node,a,b,c\na,,1,-1\nb,,,-1\nc,,,\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_forms_of_a_network(form):
    assert SignedNetwork.from_edges(file(FORMS[form])).edges.to_numpy().tolist() == EDGES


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
