"""The features Neighbours and Synonyms, against their definitions in plain Python."""

import math
import random
from collections import Counter
from dataclasses import replace

import pytest
from support import simple, table

from sqlfs import Derived, Neighbours, Synonyms
from sqlfs.compiler.build import build_plan
from sqlfs.compiler.records import records_query
from sqlfs.compiler.resolve import Resolver
from sqlfs.compiler.source import Source
from sqlfs.compiler.values import ID
from sqlfs.dialects import dialect_named


def values_of(con, tables, *features):
    """The last feature's value for each id."""
    model = simple().replace(features=features)
    sources = [Source(name, name, "id", {"id": "INTEGER", "a": "VARCHAR"}) for name in tables]
    resolver = Resolver(model, sources, dialect_named("duckdb"), {})
    name = resolver.name(features[-1].name)
    plan = replace(build_plan(model, sources, dialect_named("duckdb")), values=resolver.values)
    return dict(con.sql(records_query(plan, [ID, name]).sql).fetchall())


def nearest_similarities(text, candidates, everything, count):
    """In thousandths: the cosine between sets of words, each weighted by its squared idf."""
    records = Counter(word for each in everything for word in set(each.split()))

    def mass(words):
        return sum(round(100 * math.log(1 + len(everything) / records[word]) ** 2) for word in words)

    own = set(text.split())
    others = [set(each.split()) for each in set(candidates)]
    cosines = [mass(own & other) / math.sqrt(mass(own) * mass(other)) for other in others if own & other]
    return sorted((math.floor(1000 * cosine + 1e-6) for cosine in cosines), reverse=True)[:count]


def random_texts(seed):
    rng = random.Random(seed)
    return [" ".join(rng.sample("abcdefghijklmnopqrstuvwx", rng.randint(1, 3))) for _ in range(24)]


SIMILARITIES = Derived("similarities", "list_transform(near, lambda entry: entry % 65536)")


def test_neighbours_within_one_input(con):
    texts = random_texts(1) + random_texts(1)[:3]
    found = values_of(con, [table(con, a=texts)], Neighbours("near", "a", nearest=4), SIMILARITIES)
    assert found == {
        id: [1000, *nearest_similarities(text, set(texts) - {text}, texts, 4)]
        for id, text in enumerate(texts, 1)
    }


def test_a_linkage_looks_for_neighbours_in_the_other_input(con):
    left, right = random_texts(2), random_texts(3) + random_texts(2)[:3]
    tables = table(con, "p", a=left), table(con, "q", id=list(range(101, 101 + len(right))), a=right)
    found = values_of(con, tables, Neighbours("near", "a", nearest=4), SIMILARITIES)
    assert found == {
        id: [1000, *nearest_similarities(text, others, left + right, 4)]
        for first, own, others in ((1, left, right), (101, right, left))
        for id, text in enumerate(own, first)
    }


@pytest.mark.parametrize(("reach", "neighbours"), [(4, 0), (5, 4)])
def test_a_word_in_more_texts_than_the_reach_finds_no_neighbours(con, reach, neighbours):
    # Five different texts, each of that one word.
    lamps = table(con, a=["lamp" + "!" * n for n in range(5)])
    found = values_of(con, [lamps], Neighbours("near", "a", reach=reach))
    assert [len(entries) - 1 for entries in found.values()] == [neighbours] * 5


def test_synonyms_give_the_first_word_of_each_group(con):
    names = table(con, a=["al", "albert", "fred", "zoe", None])
    found = values_of(con, [names], Synonyms("heads", "a", "alfred al fred, albert al bert"))
    assert found == {1: ["albert", "alfred"], 2: ["albert"], 3: ["alfred"], 4: None, 5: None}
