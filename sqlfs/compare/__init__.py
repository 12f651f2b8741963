"""Ready-made comparisons. Each only writes conditions and features that you could write by hand.

Wherever one takes a column, it also takes an expression over the record, such as `left(code, 3)`.
"""

from sqlfs.compare.addresses import address
from sqlfs.compare.collections import cosine, overlap, pairwise
from sqlfs.compare.companies import company
from sqlfs.compare.contact import email, phone, postcode
from sqlfs.compare.names import full_name, given_name, middle_name, name, name_suffix, surname
from sqlfs.compare.quantities import (
    amount,
    birth_date,
    date,
    distance,
    event_date,
    number,
    time,
    whole_number,
)
from sqlfs.compare.strings import (
    category,
    code,
    damerau,
    exact,
    jaccard,
    jaro,
    jaro_winkler,
    levenshtein,
    phrase,
    word,
)
from sqlfs.compare.texts import numbers, rank, text, title

__all__ = [
    "address",
    "amount",
    "birth_date",
    "category",
    "code",
    "company",
    "cosine",
    "damerau",
    "date",
    "distance",
    "email",
    "event_date",
    "exact",
    "full_name",
    "given_name",
    "jaccard",
    "jaro",
    "jaro_winkler",
    "levenshtein",
    "middle_name",
    "name",
    "name_suffix",
    "number",
    "numbers",
    "overlap",
    "pairwise",
    "phone",
    "phrase",
    "postcode",
    "rank",
    "surname",
    "text",
    "time",
    "title",
    "whole_number",
    "word",
]
