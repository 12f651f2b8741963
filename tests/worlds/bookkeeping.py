"""Columns that describe the record and not the entity, or describe nothing."""

from worlds.sampling import capitals, day_in, digits, weighted
from worlds.vocabulary import phrases

SOURCES = {"web": 8, "import": 5, "phone": 3, "partner": 2, "legacy": 2, "store": 1}
OWNERS = {"jsmith": 6, "admin": 5, "a.khan": 4, "mgarcia": 3, "lchen": 2, "t.weber": 2, "system": 1}
NOTES = phrases("""checked, to be reviewed, imported from old system, details confirmed by phone, see file,
    awaiting reply, updated on request, do not delete, follow up next month, entered from a paper form""")


def created_at(rng):
    return f"{day_in(rng, rng.randint(2016, 2024))} {rng.randint(7, 19):02}:{rng.randrange(60):02}:00"


BOOKKEEPING = {
    "source": lambda rng: weighted(rng, SOURCES),
    "batch": lambda rng: f"B{rng.randint(1, 30):03}",
    "created_at": created_at,
    "owner": lambda rng: weighted(rng, OWNERS),
    "notes": lambda rng: rng.choice(NOTES) if rng.random() < 0.25 else None,
    "status": lambda rng: weighted(rng, {"active": 8, "inactive": 2, "pending": 1}),
}
USELESS = {
    "reference": lambda rng: f"{capitals(rng, 2)}{digits(rng, 7)}",
    "score": lambda rng: f"{rng.uniform(0, 100):.1f}",
    "flag": lambda rng: rng.choice("YN"),
    "version": lambda rng: "1",
    "custom_field": lambda rng: None,
}
FILLERS = BOOKKEEPING | USELESS


def filler_columns(rng):
    bookkeeping = rng.sample(list(BOOKKEEPING), weighted(rng, {0: 11, 1: 4, 2: 3, 3: 2}))
    return bookkeeping + rng.sample(list(USELESS), weighted(rng, {0: 16, 1: 3, 2: 1}))
