"""One input: its columns, and what becomes of a record on the way into it."""

import pyarrow as pa

from worlds.bookkeeping import FILLERS

# Forms often leave these optional, so they may be empty in many records of otherwise clean data.
OPTIONAL = {
    "email",
    "phone",
    "national_id",
    "job_title",
    "website",
    "tax_id",
    "barcode",
    "doi",
    "description",
}
# Numbers and dates are checked on entry, and so hold no placeholder of words.
TYPED = {"price", "latitude", "longitude", "floor_area", "employees", "founded", "year", "volume"}
DUMMY_VALUES = {"phone": "000-000-0000", "email": "noemail@none.example", "national_id": "999-99-9999"}
# A table this wide can lose a value and still say who a record is. Narrower ones lose fewer.
WIDE = 5


class Input:
    def __init__(self, rng, kind, columns, headers, noise):
        self.rng, self.kind, self.columns, self.headers, self.noise = rng, kind, columns, headers, noise
        self.facts = [column for column in columns if column not in FILLERS]
        self.redundancy = min((len(self.facts) - 1) / (WIDE - 1), 1)
        self.empty_share = {
            column: rng.choice([0, 0, 0.1, 0.3, 0.5]) * self.redundancy**2 if column in OPTIONAL else 0
            for column in self.facts
        }
        self.resubmitted_share = rng.choice([0, 0, 0.05, 0.3])
        self.rows, self.entities = [], []

    def add(self, entity, state):
        """Write a record of the entity, as it is in the given state."""
        if self.entities[-1:] == [entity] and self.rng.random() < self.resubmitted_share:
            row = dict(self.rows[-1])
        else:
            record = self.kind.record(state, self.noise)
            row = {column: self.entered(column, record[column]) for column in self.facts}
        row |= {column: FILLERS[column](self.rng) for column in self.columns if column in FILLERS}
        self.rows.append(row)
        self.entities.append(entity)

    def entered(self, column, value):
        noise = self.noise
        if not value:
            return None
        care = self.redundancy * (0.1 if column in self.kind.essential else 1)
        if self.rng.random() < self.empty_share[column] or noise.happens(f"{column} missing", 0.8 * care):
            if column in DUMMY_VALUES and noise.happens(f"dummy {column}", 1.5):
                return DUMMY_VALUES[column]
            return None if column in TYPED else noise.blank()
        if self.rows and noise.happens("another record's value", 0.06 * care):
            return self.rng.choice(self.rows)[column]
        return value if column in TYPED else noise.restyled(value)

    def table(self, ids):
        """The rows in order of id, and the entity of each id. Neither order nor id hints at the entity."""
        order = self.rng.sample(range(len(self.rows)), len(self.rows))
        values = [ids, *([self.rows[index][column] for index in order] for column in self.columns)]
        table = pa.table([pa.array(column, pa.string()) for column in values], names=["id", *self.headers])
        return table, {id: self.entities[index] for id, index in zip(ids, order, strict=True)}
