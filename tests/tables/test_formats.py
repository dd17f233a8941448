"""Edge lists, graph formats, odd quoting, and files that hold no table."""

import io
import zipfile

import networkx as nx
import pytest

from engine import InputError
from engine.tables import open_table, read_table
from tests.support import fault, file
from tests.tables.builders import xls

EDGES = [["1", "2", "1"], ["1", "3", "-1"], ["2", "3", "1"], ["3", "4", "-1"], ["4", "1", "1"]]


def lines(separator):
    return "".join(separator.join(edge) + "\n" for edge in EDGES)


def rows_of(source):
    return open_table(source).cells.fillna("").to_numpy().tolist()


@pytest.mark.parametrize(
    "text",
    [
        '# Directed graph, "toy"; 4 nodes\n# Nodes: 4 Edges: 5\n# FromNodeId\tToNodeId\tSign\n' + lines("\t"),
        "% sym signed\n% 5 4 4\n" + lines(" "),
        "%%MatrixMarket matrix coordinate\n4 4 5\n" + lines(" "),
        "# a,b,c\n\n# more\n" + lines(","),
        "4\n" + lines(" "),
        "4,5\n" + lines(","),
        "  " + lines("   ").replace("\n", " \n  "),
        lines(" ").replace("1 3", "1\t3"),
        lines(" ").replace("2 3", "# half way\n2 3"),
        lines("\t").replace("-1\n", "-1\t\t\n"),
    ],
)
def test_edge_lists(text):
    assert rows_of(file(text)) == EDGES


@pytest.mark.parametrize(
    ("name", "edges"),
    [
        ("hash-comments.txt", 28),
        ("count-line.txt", 28),
        ("konect.txt", 28),
        ("stray-tab.txt", 70),
        ("pajek.net", 28),
        ("signed.graphml", 28),
    ],
)
def test_the_files_of_edges(name, edges):
    assert open_table(fault(f"networks/{name}")).cells.shape == (edges, 3)


def test_a_hash_may_start_a_header_or_an_id():
    assert list(read_table(file("#,name,score\n1,Ann,5\n2,Bob,7\n"))) == ["#", "name", "score"]
    assert list(read_table(file("# source target sign\n" + lines(" ")))) == ["source", "target", "sign"]
    assert len(read_table(file("#11,Ann,5\n#12,Bob,7\n#13,Cy,7\n"))) == 3


def test_r_leaves_out_the_corner():
    assert list(open_table(fault("networks/matrix-from-r.txt")).cells) == ["column 1", *"ABCDEFGH"]
    table = read_table(file('"name" "score"\n"1" "Ann Lee" 5\n"2" "Bob" 7\n'))
    assert table[["name", "score"]].to_numpy().tolist() == [["Ann Lee", 5], ["Bob", 7]]


def test_a_header_that_lacks_its_last_name_is_not_shifted():
    with pytest.raises(InputError, match="Line 2 has more cells"):
        open_table(file("id,score\n1,50,late\n2,60,ill\n"))


@pytest.mark.parametrize("write", [nx.write_pajek, nx.write_graphml, nx.write_gml, nx.write_gexf])
def test_graph_formats(write):
    graph = nx.Graph()
    graph.add_weighted_edges_from([("Ann Lee", "007", 1.0), ("007", "Cy", -2.5)])
    graph.add_node("Alone")
    write(graph, output := io.BytesIO())
    table = open_table(output)
    assert (table.graph, list(table.cells)) == (True, ["source", "target", "sign"])
    assert rows_of(table) == [["Ann Lee", "007", "1"], ["007", "Cy", "-2.5"], ["Alone", "", ""]]
    with pytest.raises(InputError, match="cut off"):
        open_table(file(output.getvalue().replace(b"2.5", b'"<')[:-3]))


def test_pajek_as_people_write_it():
    text = '% a club\n*Vertices 3\n\n*Arcs :1 "likes"\n1 2\n*Edges\n2 3 -1\n*Arcslist\n3 1\n'
    assert rows_of(file(text)) == [["1", "2", "1"], ["2", "3", "-1"], ["3", "1", "1"]]


def test_a_bare_quote_in_a_database_export_is_a_character():
    titles = open_table(fault("loans/mysql-batch.tsv")).cells["title"].tolist()
    assert titles == ['"Tides" and other essays', '"Moss', "Ferns", 'The 12" single', "Reeds"]


def test_a_bare_quote_never_swallows_rows():
    with pytest.raises(InputError, match="line 3"):
        open_table(file('reader,title\n1,Tides\n2,"Moss\n3,Ferns\n4,The 12" single\n'))


def test_short_rows_keep_their_place_and_a_long_one_names_its_line():
    text = 'id,note,score\n1,"two\nlines",5\n2\n\n3,x,7\n4,"y\nz"\n5,x,9,,\n'
    assert [row[0] for row in rows_of(file(text))] == list("12345")
    with pytest.raises(InputError, match="Line 10 "):
        open_table(file(text + "6,x,y,9\n"))


def test_programs_in_cells_do_not_decide_the_separator():
    code = '"int a;\n\tint b;\n\tfor(;;);\n' + "\tx;\n" * 60 + '"'
    assert read_table(file(f"id,code,result\n1,{code},0\n2,{code},4\n"))["result"].tolist() == [0, 4]


def archive(*parts):
    with zipfile.ZipFile(output := io.BytesIO(), "w") as zipped:
        for part in parts:
            zipped.writestr(part, "a,b\n1,2\n")
    return output.getvalue()


def compound_file(stream):
    """An old Office file, whose one stream has this name."""
    data = bytearray(xls({"A": [[1]]}).getvalue())
    at, name = data.index("Workbook".encode("utf-16-le")), (stream + "\0").encode("utf-16-le")
    data[at : at + 66] = name.ljust(64, b"\0") + len(name).to_bytes(2, "little")
    return bytes(data)


REFUSED = {
    "PDF": b"%PDF-1.7\n1 0 obj\n",
    "picture": b"\xff\xd8\xff\xe0\0\x10JFIF\0",
    "Word": archive("[Content_Types].xml", "word/document.xml"),
    "text document": compound_file("WordDocument"),
    "password": compound_file("EncryptedPackage"),
    "Numbers": archive("Index/Document.iwa"),
    "zip": archive("marks.csv"),
    "web page": '<meta charset="utf-8"><table><tr><td>学号</td></tr></table>'.encode("utf-16"),
    "XML": b'<?xml version="1.0"?>\n<Workbook></Workbook>',
    "UCINET": fault("networks/ucinet.dat").read_bytes(),
    "DIMACS": b"c a graph\nc\np edge 3 2\ne 1 2 1\ne 2 3 -1\n",
    "SPSS": b"$FL2@(#) IBM SPSS STATISTICS",
    "SQL dump": b"-- dump\n/*!40101 SET NAMES utf8 */;\nDROP TABLE IF EXISTS `solution`;\n",
    "database": b"SQLite format 3\0",
}


@pytest.mark.parametrize("kind", REFUSED)
def test_a_refusal_names_what_the_file_is(kind):
    with pytest.raises(InputError, match=kind):
        open_table(file(REFUSED[kind]))
