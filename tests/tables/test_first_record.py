"""A first record must not pass for a header, which reports print."""

import pytest

from engine import InputError
from engine.tables import open_table
from tests.support import file


@pytest.mark.parametrize("first", ["Ann,travelling", "Ann,Travelling"])
def test_a_name_and_an_unknown_word_over_numbers_is_asked_about(first):
    with pytest.raises(InputError) as raised:
        open_table(file(f"{first}\nBob,71\nCyd,55\nDina,90\nEdgar,48\nFlo,66\n"))
    assert raised.value.question.option == "header_row"
