"""Invented words for towns and brands, and the text tables that other modules keep their words in."""

import unicodedata


def phrases(text):
    """The comma-separated items of a text, which may run over several lines."""
    return [" ".join(item.split()) for item in text.split(",")]


OPENINGS = phrases("""al, ar, bel, bor, bran, cal, cor, dal, del, dor, el, en, fal, fen, gal, gor, hal, hel,
    in, is, jor, kal, kel, lan, lum, mar, mel, mon, nor, nov, ol, or, pal, pen, quin, ral, ren, sal, sel, sol,
    tal, tor, ul, val, ven, vor, wen, wil, yar, zen""")
MIDDLES = ["", "", "", "a", "e", "i", "o", "an", "er", "in", "ti", "ve", "lo", "ri"]
BRAND_ENDINGS = ["a", "ex", "ia", "ix", "on", "ora", "us", "tek", "is", "o", "ium", "ara", "co", "ent", "max"]

# Letters that Unicode does not decompose into a base and an accent.
PLAIN_LETTERS = str.maketrans({"ß": "ss", "ı": "i", "Ł": "L", "ł": "l"})


def table(text):
    """A row for each line, with cells separated by `|`."""
    return [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()]


def invented_word(rng, endings=BRAND_ENDINGS):
    return (rng.choice(OPENINGS) + rng.choice(MIDDLES) + rng.choice(endings)).capitalize()


def unaccented(text):
    if text.isascii():
        return text
    return unicodedata.normalize("NFKD", text.translate(PLAIN_LETTERS)).encode("ascii", "ignore").decode()


def slug(text):
    return "".join(filter(str.isalnum, unaccented(text).lower()))


def joined(*parts, by=" "):
    return by.join(filter(None, parts))
