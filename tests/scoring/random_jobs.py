"""Random models and data, with each condition written both as SQL and in Python."""

import operator
import random

from oracle import Term, both, edits, either, field, jaro, jaro_winkler, lenient, strict

from sqlfs import Comparison, Dependence, Level, Model, TermFrequency

COLUMNS = {"a": "VARCHAR", "b": "VARCHAR", "c": "VARCHAR", "n": "INTEGER", "tags": "VARCHAR[]"}
WORDS = [
    "martha",
    "dixon",
    "anna",
    "jo",
    "x",
    "zoë",
    "østrem",
    "李小龍",
    "de la cruz",
    "o'neil",
    "Anna",
    "19871",
]
_SIGNS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "=": operator.eq}
_MEASURES = {
    "levenshtein": edits,
    "damerau_levenshtein": lambda a, b: edits(a, b, swaps=True),
    "jaro_similarity": jaro,
    "jaro_winkler_similarity": jaro_winkler,
    "jaccard": lambda a, b: len({*a} & {*b}) / len({*a, *b}),
}


def typo(rng, word):
    place, letter = rng.randrange(len(word)), rng.choice("aemnxé龍1")
    head, tail = word[:place], word[place:]
    return rng.choice([head + letter + tail, head + letter + tail[1:], head + tail[1::-1] + tail[2:], word])


class Job:
    def __init__(self, seed):
        self.rng = rng = random.Random(seed)
        self.terms = {}
        self.words = rng.sample(WORDS, 4)
        count = rng.choice([1, 1, 2, 3])
        self.text_ids = rng.random() < 0.3
        self.inputs = [self.rows(rng.choice([0, 1, *[20 // count] * 10])) for _ in range(count)]
        comparisons = [self.comparison(f"c{number}") for number in range(rng.randint(1, 4))]
        self.model = Model(
            comparisons,
            [self.register(self.rule()) for _ in range(rng.choice([0, 1, 2, 3, 4, 6]))],
            prior=rng.choice([0.5, 0.1, 0.001]),
            mode="dedupe" if count == 1 else rng.choice(["link", "link_and_dedupe"]),
            dependence=self.dependence(comparisons),
        )

    def rows(self, count):
        ids = self.rng.sample(range(-5, 120), count)
        return [
            {"id": f"k{number}" if self.text_ids else number}
            | {name: self.text() for name in "abc"}
            | {"n": self.rng.choice([None, *range(-1, 6)]), "tags": self.tags()}
            for number in ids
        ]

    def text(self):
        word = self.rng.choice(self.words)
        return self.rng.choices([word, typo(self.rng, word), None, "", " "], [10, 10, 2, 1, 1])[0]

    def tags(self):
        return self.rng.choice([None, *(self.rng.choices(self.words, k=size) for size in (0, 1, 1, 2, 3))])

    def register(self, term):
        self.terms[term.sql] = term
        return term.sql

    def texts(self, name):
        """A text of each record, most often the same column of both."""
        other = self.rng.choice([name] * 4 + ["a", "b"])
        sides = [field("l", name), field("r", other)]
        shape = self.rng.choice([None] * 4 + [("left({}, 3)", lambda x: x[:3]), ("upper({})", str.upper)])
        if shape:
            sides = [strict(*shape, side) for side in sides]
        return sides[:: self.rng.choice([1, 1, 1, -1])]

    def fuzzy(self, name, function):
        measure = strict(function + "({}, {})", _MEASURES[function], *self.texts(name))
        if "levenshtein" in function:
            sign, limit = self.rng.choice(["<=", "<=", "<=", "<", "=", ">"]), self.rng.randint(0, 4)
            bound = Term(str(limit), lambda _: limit)
        else:  # The slack keeps the last bit of a similarity from deciding.
            sign, limit = (
                self.rng.choice([">=", ">=", ">", "<"]),
                self.rng.choice([0.5, 0.7, 0.8, 0.88, 0.95]),
            )
            bound = Term(f"{limit} - 1e-9", lambda _: limit - 1e-9)
        if self.rng.random() < 0.15:
            turned = sign.translate(str.maketrans("<>", "><"))
            return strict(f"{{}} {turned} {{}}", _SIGNS[turned], bound, measure)
        return strict(f"{{}} {sign} {{}}", _SIGNS[sign], measure, bound)

    def plain(self, name):
        numbers, tags = [field(side, "n") for side in "lr"], [field(side, "tags") for side in "lr"]
        word = self.rng.choice(self.words)
        one = field(self.rng.choice("lr"), name)
        return self.rng.choice(
            [
                strict("{} = {}", operator.eq, *self.texts(name)),
                strict("{} <> {}", operator.ne, *self.texts(name)),
                strict("contains({}, {})", operator.contains, *self.texts(name)),
                strict("starts_with({}, {})", str.startswith, *self.texts(name)),
                strict("abs({} - {}) <= 1", lambda x, y: abs(x - y) <= 1, *numbers),
                strict("{} + 1 = {}", lambda x, y: x + 1 == y, *numbers),
                strict("{} < {}", operator.lt, *numbers),
                strict(
                    "CASE WHEN {0} <> 0 THEN 6 // {0} > {1} END",
                    lambda x, y: int(6 / x) > y if x else None,
                    *numbers,
                ),
                strict("length({}) > 4", lambda x: len(x) > 4, one),
                strict("{} = '" + word.replace("'", "''") + "'", lambda x: x == word, one),
                lenient(
                    "coalesce({}, 'x') = coalesce({}, 'x')",
                    lambda x, y: (x or "x") == (y or "x"),
                    *self.texts(name),
                ),
                lenient("{} IS NULL", lambda x: x is None, one),
                strict("list_has_any({}, {})", lambda x, y: bool({*x} & {*y}), *tags),
                lenient(
                    "coalesce(len(list_intersect({}, {})), 0) >= 2",
                    lambda x, y: len({*(x or ())} & {*(y or ())}) >= 2,
                    *tags,
                ),
                lenient(
                    "len(list_intersect({}, {})) < 2",
                    lambda x, y: None if x is None else len({*x} & {*(y or ())}) < 2,
                    *tags[:: self.rng.choice([1, -1])],
                ),
                lenient(
                    "list_min(list_transform({}, lambda t: levenshtein(left(t, 9), lower({})))) <= 1",
                    lambda items, x: (
                        min(edits(t[:9], x.lower()) for t in items) <= 1 if items and x else None
                    ),
                    tags[0],
                    field("r", name),
                ),
            ]
        )

    def condition(self, name, function, depth=2):
        kind = self.rng.choices(
            ["fuzzy", "plain", "not", "and", "or"], [6, 3, depth / 2, depth / 2, depth / 2]
        )[0]
        if kind == "fuzzy":
            return self.fuzzy(name, function)
        if kind == "plain":
            return self.plain(name)
        first = self.condition(name, function, depth - 1)
        if kind == "not":
            return strict("(NOT ({}))", operator.not_, first)
        second = self.condition(self.rng.choice("abc"), function, depth - 1)
        return both(first, second) if kind == "and" else either(first, second)

    def comparison(self, title):
        rng = self.rng
        name, function = rng.choice("abc"), rng.choice(list(_MEASURES))
        sides = field("l", name), field("r", name)
        tests = [self.condition(name, function) for _ in range(rng.randint(0, 3))]
        if rng.random() < 0.4:
            tests = self.ladder(sides, function)
        if not tests or rng.random() < 0.7:
            tests.insert(rng.choice([0, 0, 0, 1]), strict("{} = {}", operator.eq, *sides))
        # Most models give their upper levels the larger weights, but nothing may rely on that.
        shares = sorted(rng.uniform(0.03, 1) ** 2 for _ in range(len(tests) + 1))
        if rng.random() < 0.3:
            rng.shuffle(shares)
        levels = [
            Level(
                test and self.register(test), m=1.0005 - u, u=u, term_frequency=test and self.frequency(name)
            )
            for test, u in zip([*tests, None], shares, strict=True)
        ]
        absent = [lenient("{} IS NULL", lambda x: x is None, side) for side in sides]
        custom = [either(*absent), both(*absent), Term("false", lambda _: False), self.fuzzy("b", function)]
        missing = self.register(rng.choice(custom)) if rng.random() < 0.4 else None
        return Comparison(title, levels, missing=missing)

    def ladder(self, sides, function):
        """Ever looser tests of one measure, as most real comparisons have."""
        measure = strict(function + "({}, {})", _MEASURES[function], *sides)
        if "levenshtein" in function:
            return [strict(f"{{}} <= {n}", lambda x, n=n: x <= n, measure) for n in (1, 2, 4)]
        return [
            strict(f"{{}} >= {n} - 1e-9", lambda x, n=n: x >= n - 1e-9, measure) for n in (0.92, 0.85, 0.7)
        ]

    def frequency(self, name):
        choose = self.rng.choice
        adjustment = TermFrequency(
            name, choose([1, 1, 0.5, 2, 0]), choose([0, 0, 0.2]), choose([False, True])
        )
        return choose([adjustment, None, None])

    def key(self):
        tags = [field(side, "tags") for side in "lr"]
        choices = [
            strict("{} = {}", operator.eq, *self.texts(self.rng.choice("abc"))),
            strict("{} = {}", operator.eq, field("l", "n"), field("r", "n")),
            strict("list_has_any({}, {})", lambda x, y: bool({*x} & {*y}), *tags),
        ]
        return self.rng.choices(choices, [5, 1, 1])[0]

    def rule(self):
        other = self.condition(self.rng.choice("abc"), "levenshtein", 1)
        keys = [self.key() for _ in range(3)]
        # The optimiser takes a level for granted where a rule tests the same thing.
        level = self.rng.choice(list(self.terms.values()))
        return self.rng.choice(
            [
                *keys,
                both(*keys[:2]),
                either(*keys[:2]),
                both(either(*keys[:2]), keys[2]),
                both(keys[0], other),
                either(keys[0], other),
                other,
                level,
                level,
            ]
        )

    def dependence(self, comparisons):
        if len(comparisons) < 2 or self.rng.random() < 0.6:
            return []
        chosen = self.rng.sample(comparisons, self.rng.randint(2, min(3, len(comparisons))))
        cells = {
            tuple(self.rng.randrange(-1, len(each.levels)) for each in chosen): self.rng.uniform(-4, 4)
            for _ in range(self.rng.randint(1, 9))
        }
        return [Dependence([each.name for each in chosen], cells)]

    def load(self, con):
        """Make a table of each input, and return their names."""
        types = {"id": "VARCHAR" if self.text_ids else "INTEGER", **COLUMNS}
        for place, rows in enumerate(self.inputs):
            con.execute(f"CREATE TABLE t{place} ({', '.join(map(' '.join, types.items()))})")
            if rows:
                marks = ", ".join(["(?, ?, ?, ?, ?, ?)"] * len(rows))
                values = [row[name] for row in rows for name in types]
                con.execute(f"INSERT INTO t{place} VALUES {marks}", values)
        return [f"t{place}" for place in range(len(self.inputs))]
