"""How records of one entity come to differ: an input's conventions, and the mistakes made in it."""

import re
import string
from dataclasses import dataclass

from worlds.vocabulary import phrases, unaccented

DATE_FORMATS = ["%Y-%m-%d"] * 4 + ["%d %b %Y", "%B %d, %Y", "%Y%m%d", "%Y/%m/%d", "%d.%m.%Y", "%d-%b-%Y"]
PLACEHOLDERS = ["N/A", "n/a", "unknown", "UNKNOWN", "-", "none", "NULL", "?", "TBD", "not given"]
KEYBOARD = ["qwertyuiop", "asdfghjkl", "zxcvbnm"]
NEXT_KEYS = {
    key: row[max(index - 1, 0) : index] + row[index + 1 : index + 2]
    for row in KEYBOARD
    for index, key in enumerate(row)
}
# Spellings that sound alike, then two that a scanner confuses.
CONFUSIONS = [
    pair.split()
    for pair in phrases("ph f, ck k, ie ei, ey y, ll l, tt t, nn n, son sen, c k, y i, z s, m rn, l 1")
]
ABBREVIATIONS = dict(
    pair.split()
    for pair in phrases("""Street St, Road Rd, Avenue Ave, Drive Dr, Lane Ln, Court Ct, Boulevard Blvd,
    Place Pl, Close Cl, Crescent Cres, Terrace Ter, Gardens Gdns, North N, South S, East E, West W, Mount Mt,
    Apartment Apt, Suite Ste, Straße Str., Wohnung Whg., Limited Ltd, Incorporated Inc, Corporation Corp,
    Company Co, and &, International Intl, Services Svcs, Manufacturing Mfg, Associates Assoc, Brothers Bros,
    Engineering Eng, Management Mgmt, Technologies Tech, Group Grp, Construction Constr, Black Blk, White Wht,
    Stainless SS, Wireless WL, Organic Org, Chocolate Choc, Portable Port., Journal J., Proceedings Proc.,
    Conference Conf., Transactions Trans., Review Rev., Letters Lett., Annals Ann., Research Res.,
    Symposium Symp., European Eur., Applied Appl., Systems Syst., Science Sci.""")
)
# Data sets go wrong in different ways: each multiplies the rate of each mistake by one of these.
EMPHASES = [0, 0.5, 1, 1, 1.5, 2]
# However dirty the data, no one mistake is made in most records.
MAX_RATE = 0.5


@dataclass(frozen=True)
class Conventions:
    """What an input does in every record."""

    date_format: str
    phone_format: int
    sexes: dict
    placeholder: str
    inverts_names: bool  # "Smith, John", and the brand at the end of a title.
    abbreviates: bool
    upper_case: bool
    ascii_only: bool


def conventions(rng):
    sexes = rng.choice([("F", "M"), ("F", "M"), ("female", "male"), ("Female", "Male")])
    return Conventions(
        date_format=rng.choice(DATE_FORMATS),
        phone_format=rng.randrange(4),
        sexes=dict(zip(("female", "male"), sexes, strict=True)),
        placeholder=rng.choice(PLACEHOLDERS),
        inverts_names=rng.random() < 0.2,
        abbreviates=rng.random() < 0.25,
        upper_case=rng.random() < 0.12,
        ascii_only=rng.random() < 0.25,
    )


class Noise:
    """The mistakes of one input. `level` is about the share of names that have a typo."""

    def __init__(self, rng, level, conventions):
        self.rng, self.level, self.conventions = rng, level, conventions
        self.emphasis = {}

    def happens(self, mistake, relative_rate=1.0):
        if mistake not in self.emphasis:
            self.emphasis[mistake] = self.rng.choice(EMPHASES)
        return self.rng.random() < min(self.level * relative_rate * self.emphasis[mistake], MAX_RATE)

    def typed(self, text, relative_rate=1.0):
        """Misspell now and then, and more rarely twice."""
        if text and self.happens("typo", relative_rate):
            text = typo(self.rng, text)
            if self.happens("typo"):
                text = typo(self.rng, text)
        return text

    def keyed(self, code, relative_rate=0.4):
        """People take more care over numbers than over words."""
        return wrong_digit(self.rng, code) if code and self.happens("wrong digit", relative_rate) else code

    def abbreviated(self, text):
        if self.conventions.abbreviates == self.happens("abbreviation", 2.5):
            return text
        words = [ABBREVIATIONS.get(word, word) for word in text.split()]
        return " ".join(words).replace("straße", "str.")

    def reworded(self, text, relative_rate=0.5):
        """Drop a word or exchange two, in a text long enough to be known without them."""
        words = text.split()
        if len(words) > 3 and self.happens("dropped word", relative_rate):
            del words[self.rng.randrange(1, len(words))]
        if len(words) > 2 and self.happens("word order", relative_rate / 2):
            index = self.rng.randrange(len(words) - 1)
            words[index], words[index + 1] = words[index + 1], words[index]
        return " ".join(words)

    def date(self, day):
        if self.happens("day and month exchanged", 0.3) and day.day <= 12:
            day = day.replace(month=day.day, day=day.month)
        elif self.happens("wrong day", 0.25):
            day = day.replace(day=self.rng.randint(1, 28))
        elif self.happens("wrong year", 0.2):
            day = day.replace(year=day.year + self.rng.choice([-10, -1, 1]), day=min(day.day, 28))
        elif self.happens("only the year known", 0.1):
            day = day.replace(month=1, day=1)
        return day.strftime(self.conventions.date_format)

    def restyled(self, text):
        """Change case, accents, punctuation and spacing, none of which changes the meaning."""
        if self.conventions.ascii_only or self.happens("accents lost", 2):
            text = unaccented(text)
        if self.happens("punctuation lost", 0.6) and re.search("[a-z] ", text):
            text = re.sub(r"[,']|\.(?!\d)", "", text).replace("-", " ")
        if self.happens("stray space", 0.15):
            text = self.rng.choice([f"{text} ", f" {text}", text.replace(" ", "  ", 1)])
        if self.conventions.upper_case:
            return text.upper()
        return self.rng.choice([text.upper(), text.lower()]) if self.happens("case", 0.6) else text

    def blank(self):
        if not self.happens("placeholder", 2):
            return None
        return self.conventions.placeholder if self.rng.random() < 0.8 else self.rng.choice(PLACEHOLDERS)


def typo(rng, text):
    # The first letter is seldom wrong.
    start = 0 if rng.random() < 0.2 else 1
    letters = [index for index in range(start, len(text)) if text[index].isalpha()]
    if len(letters) < 2:
        return text
    confusions = [(old, new) for old, new in CONFUSIONS if old in text]
    if confusions and rng.random() < 0.2:
        return text.replace(*rng.choice(confusions), 1)
    index = rng.choice(letters)
    before, letter, after = text[:index], text[index], text[index + 1 :]
    near = rng.choice(NEXT_KEYS.get(letter.lower(), "aeiou"))
    near = near.upper() if letter.isupper() else near
    edits = [after, near + after, letter + near + after, letter * 2 + after, after[:1] + letter + after[1:]]
    return before + rng.choice(edits)


def wrong_digit(rng, code):
    positions = [index for index, character in enumerate(code) if character.isdigit()]
    if not positions:
        return code
    index = rng.choice(positions)
    if index + 1 in positions and rng.random() < 0.4:
        return code[:index] + code[index + 1] + code[index] + code[index + 2 :]
    return code[:index] + rng.choice(string.digits) + code[index + 1 :]
