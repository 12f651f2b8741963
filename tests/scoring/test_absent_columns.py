"""A column that only some inputs have is missing in the others."""

import pytest
from support import AGREE, DISAGREE, simple, table, weights

from sqlfs import InputError, Linker, SqlfsWarning

# Records 1 and 2 agree, 3 differs from both, and 4 has no such column.
EXPECTED = pytest.approx({(1, 2): AGREE, (1, 3): DISAGREE, (2, 3): DISAGREE, (1, 4): 0, (2, 4): 0, (3, 4): 0})
MODEL = simple().replace(mode="link_and_dedupe")


@pytest.fixture(params=[["x", "x", "y"], [7, 7, 8]], ids=["text", "numbers"])
def tables(con, request):
    return table(con, "p", a=request.param), table(con, "q", id=[4], b=["x"])


def test_it_adds_no_weight_and_is_noted(con, tables):
    linker = Linker(*tables, con=con, id="id")
    assert weights(linker.score(MODEL)) == EXPECTED
    assert list(linker.notes) == ["Input 'q' has no column 'a', so it is missing there."]


def test_standalone_sql_learns_of_it_from_the_model(con, tables):
    assert weights(con.sql(MODEL.replace(absent=[[], ["a"]]).to_sql(*tables, id="id"))) == EXPECTED


def test_a_column_that_has_since_been_added_is_read(con):
    linker = Linker(table(con, "p", a=["x"]), table(con, "q", id=[2], a=["x"]), con=con, id="id")
    assert weights(linker.score(MODEL.replace(absent=[[], ["a"]]))) == {(1, 2): AGREE}


def test_a_linkage_in_which_it_can_never_be_compared_warns(con, tables):
    with pytest.warns(SqlfsWarning, match="'q' has no column 'a'.*rename"):
        pairs = Linker(*tables, con=con, id="id").score(simple())
    assert weights(pairs) == {(1, 4): 0, (2, 4): 0, (3, 4): 0}


def test_a_column_that_no_input_has_is_an_error(con, tables):
    with pytest.raises(InputError, match="no column 'c'"):
        Linker(*tables, con=con, id="id").score(simple("l.c = r.c"))
