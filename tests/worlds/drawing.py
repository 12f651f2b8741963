"""Draw a world: its kind of entity, its inputs, and how many records each entity has in each.

A kind is a class made from a random generator and a region. It has:

- `name`, `structure` and `columns`, and `essential`: the columns that are hardly ever empty;
- `other_layout()`: the columns in which another system might keep the same facts;
- `group()`: one new entity, or several related ones;
- `identity(entity)`: what no two entities may share, since nobody could tell their records apart;
- `later(entity, noise)`: the entity after some time has passed;
- `record(entity, noise)`: a text for every column that the kind can have.
"""

import math
import random
from dataclasses import dataclass

import pyarrow as pa

from worlds.bookkeeping import filler_columns
from worlds.companies import Companies
from worlds.geography import Region
from worlds.headers import STYLES, headers
from worlds.inputs import Input
from worlds.noise import Noise, conventions
from worlds.people import People
from worlds.places import Places
from worlds.products import Products
from worlds.publications import Publications
from worlds.sampling import shuffled, weighted

KINDS = {People: 50, Companies: 16, Products: 13, Places: 10, Publications: 11}
TASKS = {("dedupe", 1): 63, ("link", 2): 30, ("dedupe", 2): 4, ("dedupe", 3): 3}
MIN_RECORDS, MAX_RECORDS = 300, 4000
# Bookkeeping columns are added only up to this width.
MAX_COLUMNS = 12
# Noise levels, from nearly clean to dirty, and how often each is drawn.
NOISE_LEVELS = {0.01: 2, 0.04: 4, 0.08: 5, 0.14: 4, 0.22: 2}
# Users do run a deduplication on data that turns out to have no duplicates.
NO_DUPLICATES_SHARE = 0.08
# The number of records of an entity that has more than one. The cap keeps one cluster from being the world.
CLUSTER_SIZES = {
    "pairs": lambda rng: 2,
    "small clusters": lambda rng: weighted(rng, {2: 12, 3: 5, 4: 2, 5: 1}),
    "larger clusters": lambda rng: rng.randint(2, 8),
    "a heavy tail": lambda rng: min(1 + int(rng.paretovariate(1.1)), 60),
}


@dataclass(frozen=True)
class World:
    """`entity` gives the entity of each id. In a linkage only pairs across the two inputs count."""

    inputs: list[pa.Table]
    is_linkage: bool
    entity: dict[str, int]
    description: str


def world(seed):
    rng = random.Random(seed)
    kind = weighted(rng, KINDS)(rng, Region(rng))
    task, input_count = weighted(rng, TASKS)
    size = round(math.exp(rng.uniform(math.log(MIN_RECORDS), math.log(MAX_RECORDS))))
    level = weighted(rng, NOISE_LEVELS)
    inputs, about_inputs = draw_inputs(rng, kind, input_count, level, task == "link")
    has_matches = rng.random() >= NO_DUPLICATES_SHARE
    draw_plan = linkage_plan if task == "link" else dedupe_plan
    destinations, about_matches = draw_plan(rng, inputs, has_matches)
    fill(rng, kind, destinations, size)

    tables, entity = [], {}
    id_format = rng.choice(["{}", "{}", "r{:05}"])
    for each in inputs:
        ids = [id_format.format(len(entity) + number + 1) for number in range(len(each.rows))]
        table, entities = each.table(ids)
        tables.append(table)
        entity |= entities
    sizes = " + ".join(str(table.num_rows) for table in tables)
    description = (
        f"{task} {sizes} {kind.name}, {kind.structure}; {about_matches}; noise {level}; {about_inputs}"
    )
    return World(tables, task == "link", entity, description)


def draw_inputs(rng, kind, count, level, is_linkage):
    fillers = filler_columns(rng)[: max(MAX_COLUMNS - len(kind.columns), 0)]
    columns = kind.columns + fillers
    if rng.random() < 0.2:
        columns = shuffled(rng, columns)
    style = weighted(rng, STYLES)
    layouts = [(columns, headers(columns, style))] * count
    about = f"{style} headers: {' '.join(columns)}"
    if is_linkage and rng.random() < 0.45:
        other_columns = (kind.other_layout() if rng.random() < 0.55 else kind.columns) + filler_columns(rng)[
            :1
        ]
        other_style = weighted(rng, STYLES) if rng.random() < 0.7 else style
        # Another prefix, since c2 here need not be what c2 is there.
        layouts[1] = other_columns, headers(other_columns, other_style, prefix="f")
        about += f" | {other_style} headers: {' '.join(other_columns)}"

    shared, inputs = conventions(rng), []
    for columns, names in layouts:
        # Inputs may come from one system or from several, and one is often kept better than another.
        own = shared if rng.random() < 0.4 else conventions(rng)
        noise = Noise(rng, level * (rng.choice([0.4, 1, 1]) if count > 1 else 1), own)
        inputs.append(Input(rng, kind, columns, names, noise))
    return inputs, about


def dedupe_plan(rng, inputs, has_matches):
    """A function that draws the input of each record of one entity, and a description of it."""
    share = rng.choice([0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.7, 0.9]) if has_matches else 0
    shape = weighted(rng, {"pairs": 3, "small clusters": 4, "larger clusters": 1, "a heavy tail": 2})
    weights = [rng.uniform(1, 3) for _ in inputs]

    def destinations():
        return rng.choices(inputs, weights, k=CLUSTER_SIZES[shape](rng) if rng.random() < share else 1)

    return destinations, f"{share:.0%} duplicated, in {shape}" if share else "no duplicates"


def linkage_plan(rng, inputs, has_matches):
    """As `dedupe_plan`. The overlap is the share of the smaller input's entities that the larger has too."""
    overlap = rng.choice([0.05, 0.2, 0.4, 0.6, 0.8, 0.95]) if has_matches else 0
    ratio = rng.choice([1, 1, 1.5, 3, 6])
    small, large = shuffled(rng, inputs)
    presence = {(small, large): overlap, (small,): 1 - overlap, (large,): ratio - overlap}
    duplicated = weighted(rng, {(): 7, (large,): 2, (small, large): 1})
    share = rng.choice([0.1, 0.3])

    def copies(each):
        return CLUSTER_SIZES["small clusters"](rng) if each in duplicated and rng.random() < share else 1

    def destinations():
        return [each for each in shuffled(rng, weighted(rng, presence)) for _ in range(copies(each))]

    within = ["neither input", "one input", "both inputs"][len(duplicated)]
    return destinations, f"{overlap:.0%} overlap, duplicates in {within}"


def fill(rng, kind, destinations, size):
    """Write `size` records. An entity changes at most once, at some point after its first record."""
    written = 0
    for number, entity in enumerate(distinct_entities(kind)):
        targets = destinations()[: size - written]
        change_index = rng.randint(1, max(len(targets) - 1, 1))
        for index, target in enumerate(targets):
            if index == change_index:
                entity = kind.later(entity, target.noise)
            target.add(number, entity)
        written += len(targets)
        if written == size:
            return


def distinct_entities(kind):
    seen = set()
    while True:
        for entity in kind.group():
            if kind.identity(entity) not in seen:
                seen.add(kind.identity(entity))
                yield entity
