"""Works, not records."""

import pandas as pd
import pytest

from engine import library


@pytest.mark.parametrize(
    ("records", "works"),
    [
        ({"title": ["Tides /", "TIDES"], "author": ["Woolf, Virginia, 1882-1941", "Virginia Woolf"]}, 1),
        ({"title": ["高等数学", "高等数学"], "author": ["王明主编", "王明 编著"]}, 1),
        ({"title": ["Tides", "Tides : a history"], "isbn": ["0-306-40615-2", "9780306406157 (pbk.)"]}, 1),
        ({"title": ["Tides", "Gezeiten"], "biblionumber": ["7", "7"]}, 1),
        ({"title": ["Poems", "Poems"]}, 2),
        ({"title": ["Poems", "Poems"], "author": ["Heine", "Donne"]}, 2),
        ({"title": ["Poems", "Poems"], "author": ["Anonymous", "Anonymous"]}, 2),
        ({"title": ["Learning C", "Learning C++"], "author": ["Ng", "Ng"]}, 2),
        ({"title": ["Tides, vol. 1", "Tides, vol. 12"], "author": ["Ng", "Ng"], "isbn": ["0306406152"] * 2}, 2),
        ({"title": ["红楼梦", "红楼梦 下册"], "isbn": ["9787020002207"] * 2}, 2),
        ({"title": ["Tides", "Moss"], "author": ["Ng", "Wu"], "isbn": ["9787020002207"] * 2}, 2),
        ({"title": ["Tides", "Tides"], "isbn": ["0000000000"] * 2}, 2),
        ({"title": ["Tides", "Tides"], "author": ["Ng", "Ng"], "volume": ["1", "2"]}, 2),
        ({"title": ["Tides", "Tides"], "author": ["Ng", "Ng"], "call number": ["551 NG v.1", "551 NG v.2"]}, 2),
        ({"title": ["Tides", "Gezeiten"], "isbn": ["9787020002207"] * 2}, 1),
        ({"title": ["Tides", "Lichen", "Mosses"], "isbn": ["9787020002207"] * 3}, 3),
        ({"isbn": ["9787020002207 (hbk.) ; 0-306-40615-2", "978 0 306 40615 7"]}, 1),
        ({"isbn": ["080442957x", "9780804429573"]}, 1),
        (
            {
                "title": ["Tides", "Tides", "Gezeiten"],
                "author": ["Ng", "Ng", None],
                "isbn": [None, *["0306406152"] * 2],
            },
            1,
        ),
        ({"title": ["L'Œuvre éternelle", "L’oeuvre eternelle."], "author": ["Zola, Émile", "EMILE ZOLA"]}, 1),
        ({"title": ["Tides / by Ann Ng ; with maps", "Tides / Ann Ng.", "Tides"], "author": [None, "Ng, A.", "Ng"]}, 1),
        ({"title": ["Poems / John Donne", "Poems / Heinrich Heine"]}, 2),
        ({"title": ["Works / Early poems", "Works / Letters"], "author": ["Ng", "Ng"]}, 2),
        ({"title": ["Tides (2nd ed.)", "The tides : a novel", "Tides. Third edition"], "author": ["Ng"] * 3}, 1),
        ({"title": ["线性代数（第2版）", "线性代数/王明编著"], "author": ["(美)王明 等著", None]}, 1),
        ({"title": ["Tides", "Tides"], "author": ["Ng, Ann; Wu, Bo", "Bo Wu; Ann Ng"]}, 1),
        ({"title": ["Tides", "Tides"], "author": ["Eliot, T. S., editor", "Thomas Stearns Eliot"]}, 1),
        ({"title": ["Tides", "Tides"], "author": ["Maas, Sarah J. 19..-....", "Maas, Sarah chercheuse"]}, 1),
        ({"title": ["Tides"] * 3, "author": ["Smith, John", "Smith, Jane", "Smith, J."]}, 3),
        ({"title": ["Tides", "Tides"], "author": ["Smith, J.", "Smith, K."]}, 2),
        ({"title": ["Tides", "Tides"], "author": ["Ng", None]}, 1),
        ({"title": ["Tides"] * 3, "author": ["Ng", None, "Wu"]}, 3),
        ({"title": ["Selected poems", "Selected poems"], "author": ["Heine", None]}, 2),
        ({"title": ["A concise dictionary of the tides"] * 2}, 1),
        ({"title": ["Tides, vol. 2", "Tides : volume II"], "author": ["Ng", "Ng"]}, 1),
        ({"title": ["Tides : [a social history]", "Tides : a social history"], "author": ["Ng", "Ng"]}, 1),
        ({"title": ["Tides : 90 000 tables for sailors", "Tides : 90000 tables for sailors"]}, 1),
        ({"title": ["Tides [I]", "Tides [II]", "Tides [Part three]"], "author": ["Ng"] * 3}, 3),
    ],
)
def test_which_records_are_one_work(records, works):
    records = pd.DataFrame(records).rename_axis("book").reset_index().assign(reader="a")
    assert len(library.read_loans(records).books) == len(library.read_loans(records[::-1]).books) == works
