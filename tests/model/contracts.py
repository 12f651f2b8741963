"""What each ready-made comparison makes of some pairs of values, worked out by hand."""

import datetime
import unicodedata

from sqlfs import compare

MISSING, ELSE = "missing", "different"
NFD = unicodedata.normalize("NFD", "René Åström")

# For each comparison, pairs of values with the label of their level. Tuples fill the columns a and b.
CONTRACTS = [
    (
        compare.exact("a"),
        [
            ("René Åström", NFD, "same"),
            (" RENE  astrom\t", NFD, "same"),
            ("Straße", "STRASSE", "same"),
            ("İZMİR", "izmir", "same"),
            ("ΟΔΟΣ", "οδός", "same"),
            ("O’Neil", "o'neil", "same"),
            ("한국", unicodedata.normalize("NFD", "한국"), "same"),
            ("が", "か\u3099", "same"),
            ("が", "か", ELSE),
            ("Ａｂ１２", "ab12", "same"),
            ("007", "7", ELSE),
            ("x", " ", MISSING),
            ("\u00a0", "\u00a0", MISSING),
            ("\u3000", "\u3000", MISSING),
        ],
    ),
    (compare.exact("a"), [(7, 7, "same"), (7, 8, ELSE)]),
    (compare.exact("(a - b)"), [((3, 1), (4, 2), "same"), ((3, 1), (1, 3), ELSE)]),
    (compare.exact("regexp_extract(a, '^[0-9]+')"), [("12q", "12r", "same"), ("abc", "xyz", MISSING)]),
    (compare.exact("a || b"), [(("x", "yz"), ("xy", "z"), "same"), (("x", "y"), ("x", "z"), ELSE)]),
    (
        compare.levenshtein("a", [3, 1]),
        [
            ("rené", "RENE", "same"),
            ("kitten", "sitten", "one edit apart"),
            ("李小龍", "李小竜", "one edit apart"),
            ("kitten", "sitting", "within 3 edits"),
            ("ab", "ba", "within 3 edits"),
            ("kitten", "puppy", ELSE),
            ("a" * 50_000, "a" * 49_999 + "b", "one edit apart"),
        ],
    ),
    (
        compare.damerau("a", 1),
        [("ab", "ab", "same"), ("martha", "marhta", "one edit apart"), ("abc", "cba", ELSE)],
    ),
    # Jaro is 0.944 and 0.767 on these, and Jaro-Winkler 0.961 and 0.813.
    (compare.jaro("a", [0.95, 0.8]), [("martha", "marhta", "Jaro 0.8 or more"), ("dixon", "dicksonx", ELSE)]),
    (
        compare.jaro_winkler("a", [0.8, 0.95]),
        [
            ("martha", "marhta", "Jaro-Winkler 0.95 or more"),
            ("dixon", "dicksonx", "Jaro-Winkler 0.8 or more"),
        ],
    ),
    (
        compare.jaccard("a", 0.6),
        [("abcd", "bcde", "Jaccard 0.6 or more"), ("abc", "bcd", ELSE), ("", "a", MISSING)],
    ),
    (
        compare.name("a", nicknames={"William": ["Bill", "Will"], "Robert": "Bob"}),
        [
            ("Zoë", "zoe", "same"),
            ("bill", "WILL", "nickname"),
            ("Robert", "bob", "nickname"),
            ("bill", "bob", ELSE),
            ("J.", "john", "initial"),
            ("john", "j", "initial"),
            ("martha", "marhta", "Jaro-Winkler 0.92 or more"),
        ],
    ),
    (
        compare.full_name("a", "b"),
        [
            (("Ann", "Lee"), ("ann", "lee"), "both the same"),
            (("Ann", "Lee"), ("Lee", "Ann"), "swapped"),
            (("martha", "lee"), ("marhta", "lee"), "both Jaro-Winkler 0.92 or more"),
            (("martha", "lee"), ("lee", "marhta"), "swapped and alike"),
            (("ann", "lee"), (None, "lee"), "same last name"),
            (("ann", "lee"), ("ann", "fox"), "same first name"),
            (("ann", None), (None, "lee"), MISSING),
        ],
    ),
    (
        compare.email("a"),
        [
            ("Ann@a.example ", "ann@a.example", "same"),
            ("ann@a.example", "ann@bb.example", "same user name"),
            ("ann@a.example", "anna.example", "one edit apart"),
            ("@a.example", "@bb.example", ELSE),
            ("martha@a.example", "marhta@b.example", "Jaro-Winkler 0.88 or more"),
        ],
    ),
    (
        compare.phone("a"),
        [
            ("+44 20 7946 0123", "(020) 7946-0123", "same"),
            ("2025550123.0", "202-555-0123 ext. 4", "same"),
            ("555-0123", "202 555 0123", "same last seven digits"),
            ("5550123", "5550124", "one edit apart"),
            ("n/a", "n/a", MISSING),
        ],
    ),
    (
        compare.postcode("a"),
        [
            ("AB1 2CD", "ab12cd", "same"),
            ("02134-1234", "02134", "same"),
            ("AB1 2CD", "AB1 2CE", "one edit apart"),
            ("AB1 2CD", "AB1 2XY", "same sector"),
            ("AB1 2CD", "AB1 9XY", "same district"),
            ("AB1 2CD", "AB7 9XY", "same area"),
            ("12", "34", ELSE),
        ],
    ),
    (
        compare.date("a", [2, 400]),
        [
            *(
                ("2001-03-25", other, "same")
                for other in [
                    "25/03/2001",
                    "25.3.2001",
                    "2001/3/25",
                    "20010325",
                    "25 March 2001",
                    "Mar 25, 2001",
                    "25-Mar-2001",
                    "2001-03-25T00:00:00",
                    " 2001-03-25 00:00:00",
                    "Sunday, 25th March 2001",
                    "25MAR2001",
                    "2001-Mar-25",
                    "2001年3月25日",
                ]
            ),
            ("2001-03-04", "04/03/2001", "same"),
            ("2001-03-04", "2001-04-03", "day and month swapped"),
            ("2001-02-30", "2001-02-30", "same"),
            ("2001-02-30", "2001-02-20", "one edit apart"),
            ("2001-02-30", "2001-02-28", ELSE),
            ("19991231", "20000102", "within 2 days"),
            ("19991231", "20000103", "within 400 days"),
        ],
    ),
    (compare.date("a"), [("03/25/2001", "2001-03-25", "same"), ("03/04/2001", "2001-03-04", "same")]),
    (compare.date("a", format="%y%j"), [("01032", "2001-02-01", "same")]),
    (compare.date("a", 2), [(datetime.date(1999, 12, 31), datetime.date(2000, 1, 2), "within 2 days")]),
    (compare.date("a", 2), [(datetime.datetime(2000, 1, 1, 5), datetime.datetime(2000, 1, 1, 23), "same")]),
    (compare.date("a", 2), [(19991231, 20000102, "within 2 days")]),
    (
        compare.time("a"),
        [
            ("2020-01-01 13:00:00", "2020-01-01T14:00:00+01:00", "same"),
            ("1:00 PM", "13:00", "same"),
            ("2020-01-01 23:59:30", "2020-01-02 00:00:10", "within 60 seconds"),
            ("12:10 am", "00:40", "within 3600 seconds"),
            ("2020-01-01", "2020-01-03", ELSE),
            ("soon", "soon", MISSING),
        ],
    ),
    (
        compare.time("a"),
        [(datetime.datetime(2020, 1, 1, 5), datetime.datetime(2020, 1, 1, 5, 1), "within 60 seconds")],
    ),
    (
        compare.number("a", absolute=0.1, relative=0.1),
        [
            ("1,234.50", "$1234.5", "same"),
            ("1e3", " 1 000", "same"),
            ("-0", "0", "same"),
            ("１２.５", "12.5", "same"),
            ("0.3", "0.4", "within 0.1"),
            ("−5", "-5", "same"),
            ("(5.00)", "-5", "same"),
            ("90", "100", "within 10%"),
            ("-90", "-100", "within 10%"),
            ("89", "100", ELSE),
            ("NaN", "NaN", MISSING),
            ("1,5", "1.5", "same"),
            ("2.25", "+2.250", "same"),
        ],
    ),
    (compare.number("a"), [("1.234,50", "1234,5 €", "same"), ("1.000", "1000", "same")]),
    (
        compare.number("a"),
        [(100.0, 99.5, "within 1%"), (float("nan"), 1.0, MISSING), (float("inf"), 1.0, MISSING)],
    ),
    # A degree of latitude is 111 km.
    (
        compare.distance("a", "b", [1, 100, 112]),
        [
            ((60.0, 10.0), (60.005, 10.0), "within 1 km"),
            ((60.0, 10.0), (61.0, 10.0), "within 112 km"),
            ((60.0, 10.0), (60.0, 11.0), "within 100 km"),
            ((0.0, 179.999), (0.0, -179.999), "within 1 km"),
            ((60.0, 10.0), (-60.0, -170.0), ELSE),
            ((60.0, None), (60.0, 10.0), MISSING),
        ],
    ),
    (
        compare.distance("a", "b", 0.001),
        [((n / 10, 7.0), (n / 10, 7.0), "within 0.001 km") for n in range(1, 900)],
    ),
    (
        compare.overlap("a", [1, 2]),
        [
            (["p", "Q"], ["q ", "p", "p"], "2 or more in common"),
            (["p", "p"], ["p", "p"], "1 or more in common"),
            (["p", ""], ["q", ""], ELSE),
            ([], ["p"], MISSING),
            (["é"], ["e"], "1 or more in common"),
        ],
    ),
    (
        compare.overlap("a", 2),
        [("p; q", "q|p", "2 or more in common"), ("['p', 'q']", "p,q", "2 or more in common")],
    ),
    (compare.overlap("a", separator=" "), [("p,q r", "r", "1 or more in common"), ("p,q r", "q", ELSE)]),
    (compare.overlap("a"), [([1, 2], [2, 3], "1 or more in common"), ([1], [11], ELSE)]),
    (
        compare.pairwise("a", 0.95),
        [
            (["x", "y"], ["y"], "an item in common"),
            (["x", "martha"], ["marhta", "z"], "closest items 0.95 or more"),
            (["dixon"], ["dicksonx"], ELSE),
        ],
    ),
    (compare.pairwise("a", 1, measure="damerau"), [(["ab", "xyz"], ["ba"], "closest items within 1 edits")]),
    (
        compare.cosine("a", [0.8, 0.99]),
        [
            ([1.0, 2.0], [2.0, 4.0], "cosine 0.99 or more"),
            ([1.0, 0.0], [4.0, 3.0], "cosine 0.8 or more"),
            ([1.0, 0.0], [0.0, 1.0], ELSE),
            ([0.0, 0.0], [1.0, 1.0], MISSING),
            ([1.0, None], [1.0, 1.0], MISSING),
            ([1.0, 1.0, 1.0], [1.0, 1.0], ELSE),
        ],
    ),
    # "ltd" is in nearly every record, so it counts for little beside a name that only two have.
    (
        compare.text("a", [0.99, 0.8]),
        [
            ("Acme Ltd", "ACME  ltd", "same"),
            ("Nord, Vik Ltd.", "ltd vik nord", "overlap 0.99 or more"),
            ("Zenith Ltd", "Zenith", "overlap 0.8 or more"),
            ("Alpha Ltd", "Beta Ltd", ELSE),
            ("!", "?", ELSE),
        ],
    ),
    (compare.text("a", 0.99, gram=3), [("XR-200 b", "xr200b", "overlap 0.99 or more"), ("ab", "cd", ELSE)]),
]

# People's names. Jaro-Winkler is 0.961 on robert/robret, 0.95 on daniel/danielle, 0.92 on tunde/tunda,
# 0.867 on joan/john, 0.832 on dixon/dickson and 0.81 on kw/kwabena.
CONTRACTS += [
    (
        compare.given_name("a"),
        [
            ("Zoë", "zoe", "same"),
            ("Dr. Ann", "ann", "same"),
            ("Mary-Ann", "mary ann", "same"),
            ("Иван", "Ivan", "same"),
            ("Νίκος", "Nikos", "same"),
            ("Bob", "Robert", "nickname"),
            ("Bill", "WILL", "nickname"),
            ("J.", "John", "initial"),
            ("Daniel", "Danielle", "two common names, alike"),
            ("Joan", "John", "two common names"),
            ("Jokn", "John", "one edit apart"),
            ("Robert", "Robret", "Jaro-Winkler 0.9 or more"),
            ("Kw", "Kwabena", "one begins the other"),
            ("Oluwa", "Zsofi", ELSE),
            ("-", "Ann", MISSING),
        ],
    ),
    # A name that no list knows is in common use once three records have it.
    (compare.given_name("a"), [("Tunde", "Tunda", "one edit apart")] * 2),
    (compare.given_name("a"), [("Tunde", "Tunda", "two common names, alike")] * 3),
    (compare.given_name("a", transliterate=False), [("Иван", "Ivan", ELSE), ("Иван", "иван", "same")]),
    (compare.given_name("a", swapped_with="b"), [(("Ann", "Okafor"), ("Okafor", "Ann"), "swapped with b")]),
    (
        compare.given_name(full_name="a"),
        [
            ("Smith, John A.", "Dr. John Smith Jr.", "same"),
            ("Smith Jr., John", "Mr John Smith, PhD", "same"),
            ("J.A. Smith", "John Smith", "initial"),
            ("Smith, Bob", "Robert Smith", "nickname"),
            ("Okafor Ann", "Ann Okafor", "swapped with a surname"),
        ],
    ),
    (compare.given_name("a", full_name="b"), [(("Ann Marie", None), (None, "Lee, Ann"), "same")]),
    (
        compare.surname("a"),
        [
            ("O'Neil", "ONEIL", "same"),
            ("Smith Jr.", "Smith", "same"),
            ("Жуков", "Zhukov", "same"),
            ("Παπαδόπουλος", "Papadopoulos", "same"),
            ("Smith", "Smyth", "one edit apart"),
            ("Robert", "Robret", "Jaro-Winkler 0.92 or more"),
            ("Garcia", "Lopez-Garcia", "one within the other"),
            ("S.", "Smith", "one within the other"),
            ("Dixon", "Dickson", "Jaro-Winkler 0.72 or more"),
            ("Smith", "Okafor", ELSE),
        ],
    ),
    (
        compare.surname(full_name="a"),
        [
            ("Smith, John A.", "Dr. John Smith Jr.", "same"),
            ("Smith, John, III", "J. Smith", "same"),
            ("Mr John Lord", "Lord, John", "same"),
            ("van der Berg, Jan", "Jan van der Berg", "same"),
            ("Жуков, Иван", "Ivan Zhukov", "same"),
            ("Ann Lee", "Ann Okafor", ELSE),
            ("Ann", "Ann Lee", MISSING),
        ],
    ),
    (compare.surname("a", full_name="b"), [(("de la Cruz", None), (None, "Ana de la Cruz"), "same")]),
    (
        compare.middle_name("a"),
        [
            ("Marie", "MARIE", "same"),
            ("M.", "Marie", "initial"),
            ("M", "m.", "initial"),
            ("Robert", "Robret", "Jaro-Winkler 0.88 or more"),
            ("M", "K", ELSE),
        ],
    ),
    (
        compare.middle_name(full_name="a"),
        [("Smith, John A.", "John Adam Smith", "initial"), ("John Smith", "John Adam Smith", MISSING)],
    ),
    (
        compare.name_suffix("a"),
        [
            ("John Smith Jr.", "Smith, John, Junior", "same"),
            ("Smith Jr, John", "John Smith II", "same"),
            ("John Smith III", "John Smith 3rd", "same"),
            ("John Smith Jr", "John Smith Sr", ELSE),
            ("John Smith Jr", "John Smith", MISSING),
        ],
    ),
    (compare.name_suffix("a", "b"), [(("Smith Snr", None), ("Smith", "Sr."), "same")]),
]

# Ways to reach someone.
CONTRACTS += [
    (
        compare.email(["a", "b"]),
        [
            (("ann@a.example", None), (None, "Ann@a.example"), "same"),
            (("ann@a.example", "lee@b.example"), ("lee@b.example", "x@c.example"), "one in common"),
            (("ann@a.example", None), ("ann@bb.example", None), "same user name"),
            (("ann@a.example", "bo@a.example"), ("lee@b.example", None), ELSE),
        ],
    ),
    (
        compare.phone(["a", "b"]),
        [
            (("020 7946 0123", None), (None, "+44 20 7946 0123"), "same"),
            (("020 7946 0123", "07700 900123"), ("07700 900123", "020 7946 0123"), "one in common"),
            (("n/a", "07700 900123"), ("07700 900124", None), "one edit apart"),
            (("n/a", None), ("n/a", None), MISSING),
        ],
    ),
    # Jaro-Winkler is 0.91 on "w 42nd st" and "w 43rd st".
    (
        compare.address("a"),
        [
            ("14 High Street", "14 High St.", "same"),
            ("14 A High St", "14a High St", "same"),
            ("Flat 3, 14 High Street", "3/14 High St", "same"),
            ("14 North Road, Suite 3B", "14 N Rd #3b", "same"),
            ("14 High St, AB1 2CD", "14 High St", "same"),
            ("Hauptstraße 14", "Hauptstr. 14", "same"),
            ("ул. Ленина 7", "ul Lenina 7", "same"),
            ("14 Wellington Rd", "14 Welington Road", "same numbers, street alike"),
            ("14 High St Apt 3", "14 High St #4", "another unit"),
            ("14 High St Apt 3", "14 High St", "one lacks the unit"),
            ("High Street", "14 High Street", "one lacks the number"),
            ("10 W 42nd St", "10 W 43rd St", "same number, street partly alike"),
            ("14 High St", "14A High St", "same street, number alike"),
            ("14 High St", "270 High St", "same street"),
            ("14 High St", "14 Mill Lane", "same number"),
            ("2 Old Quarry Bank", "31 Quarry Bank Terrace", "words in common"),
            ("14 High St", "9 Mill Lane", ELSE),
        ],
    ),
    (compare.address("a", "b"), [(("Flat 3", "14 High Street"), ("14 High St, Apt 3", None), "same")]),
]

# Companies and titles.
CONTRACTS += [
    (
        compare.company("a"),
        [
            ("Acme Ltd", "ACME Limited", "same"),
            ("Acme G.m.b.H.", "Acme GmbH", "same"),
            ("Acme", "Acme S.A.", "same"),
            ("AB Norrvik", "Norrvik AB", "same"),
            ("ООО «Ромашка»", "Romashka", "same"),
            ("株式会社山田", "山田株式会社", "same"),
            ("山田（株）", "山田", "same"),
            ("青松有限公司", "青松", "same"),
            ("Smith & Sons", "Smith and Sons", "same"),
            ("The Blue Bird Company", "Bluebird Co.", "same"),
            ("Acme International", "Acme Intl", "same"),
            ("Acme Ltd", "Acme, Inc.", "another legal form"),
            ("Orchard", "Orcahrd Ltd", "one edit apart"),
            ("Vega Engineering Works", "Vega Eng Works", "cut short"),
            ("Northern Timber Merchants Guild", "Northern Timber Merc", "cut short"),
            ("Bank of Nord Vik", "BNV", "initials"),
            # Nine of ten runs are shared: 9 ln(19)² / (9 ln(19)² + ln(37)²) = 0.86.
            ("Pixel Quay", "Quay Pixel", "overlap 0.84 or more"),
            ("Alpha Ltd", "Omicron Ltd", ELSE),
        ],
    ),
    (
        compare.title("a"),
        [
            ("Salt, Sand & Stone", "salt sand stone", "same"),
            ("Wuthering Heights", "Wuthering Hights", "one letter apart"),
            ("7", "8", ELSE),
        ],
    ),
    (compare.title("a", "b"), [(("Acme", "Desk lamp"), (None, "acme desk lamp"), "same")]),
    # Among ten texts, a word that one has weighs ln(11)² = 5.75, and one that two have ln(6)² = 3.21.
    (
        compare.title("a", gram=None),
        [
            ("a b c d", "d c b a", "overlap 0.92 or more"),
            ("e f g", "e f g h", "overlap 0.76 or more"),  # 9.63 / sqrt(9.63 * 15.38) = 0.79
            ("i j", "i j k l", "one within the other"),
            ("m n", "m o", "overlap 0.33 or more"),  # 3.21 / 8.96 = 0.36
            ("p", "q", ELSE),
        ],
    ),
    (
        compare.numbers("a"),
        [
            ("General election, 1867", "1867 election", "same numbers"),
            ("General election, 1867", "General election, 1870", ELSE),
            ("Branch 14", "Branch 14A", ELSE),
            ("Branch 14-A", "Branch 14A", "same numbers"),
            ("Oil 500ml", "Oil, 500 ml", "same numbers"),
            ("Henry VIII", "King Henry viii", "same numbers"),
            ("Henry VIII", "Henry VII", ELSE),
            ("Rocky II", "Rocky 2", "same numbers"),
            ("Part I", "Part 1", "same numbers"),
            ("Part I", "Part V", ELSE),
            ("I, Robot", "I, Robot", MISSING),
            ("Lamp XR-2000", "Lamp XR2000", "same numbers"),
            ("XR-2000, 40 W", "xr 2000, 60 W", "a code in common"),
            ("XR-2000, 40 W", "XR-2001, 40 W", "different codes"),
            ("Tyre 205 55", "Tyre 205", "one has all the other's"),
            ("Tyre 205 55", "Tyre 205 60", "some in common"),
            ("Tyre", "Tyre 205", MISSING),
        ],
    ),
    # Any two lamps overlap by ln(3)² / (ln(3)² + ln(11)²) = 0.17. No other text has a third nearest.
    (
        compare.rank("a", gram=None),
        [
            ("red oak", "oak red", "ahead of the third nearest by 0.5"),
            ("pine desk", "pine shelf", "ahead of the third nearest by 0.35"),  # 3.21 / 8.96 = 0.36
            ("lamp a", "lamp b", "within 0.05 of the third nearest"),
            ("lamp c", "lamp d", "within 0.05 of the third nearest"),
            ("lamp e", "stool", ELSE),
        ],
    ),
]

# Short texts. Jaro-Winkler is 0.961 on martha/marhta, 0.84 on dwayne/duane and 0.813 on dixon/dicksonx.
CONTRACTS += [
    (
        compare.category("a"),
        [("Male", "MALE", "same"), ("m", "male", "one begins the other"), ("male", "female", ELSE)],
    ),
    (
        compare.code("a"),
        [
            ("AB-12 34", "ab1234", "same"),
            ("GB123456", "123456", "one within the other"),
            ("123456", "123457", "one edit apart"),
            ("123456", "124356", "within 2 edits"),
            ("12", "21", ELSE),
            ("123", "91239", ELSE),
            ("--", "--", MISSING),
        ],
    ),
    (
        compare.word("a"),
        [
            ("Zürich", "zurich", "same"),
            ("leeds", "leads", "one edit apart"),
            ("martha", "marhta", "Jaro-Winkler 0.92 or more"),
            ("man", "manchester", "one begins the other"),
            ("dwayne", "duane", "Jaro-Winkler 0.84 or more"),
            ("dixon", "dicksonx", "Jaro-Winkler 0.72 or more"),
            ("york", "bath", ELSE),
        ],
    ),
    (compare.word("a", swapped_with="b"), [(("york", "bath"), ("bath", "york"), "swapped with b")]),
    (
        compare.phrase("a"),
        [
            ("Bus  Driver", "bus driver", "same"),
            ("head chef", "head chief", "one edit apart"),
            ("tax adviser", "tax advsier", "within 2 edits"),
            ("nurse, senior", "senior nurse", "overlap 0.8 or more"),
            ("flour mill", "mill hand", "overlap 0.2 or more"),  # ln(7)² / (ln(7)² + ln(13)²) = 0.37
            ("judge", "pilot", ELSE),
        ],
    ),
]

# Dates and numbers.
CONTRACTS += [
    (
        compare.birth_date("a"),
        [
            ("1980-03-25", "25/03/1980", "same"),
            ("1980-03-25", "1930-03-25", "one edit apart"),
            ("1980-03-04", "1980-04-03", "day and month swapped"),
            ("1980-03-25", "1981-03-26", "within 2 edits"),
            ("1980-01-01", "1980-12-25", "within 366 days"),
            ("1980-01-01", "1987-12-25", "within 3653 days"),
            ("1980-01-01", "1957-12-25", ELSE),
        ],
    ),
    (compare.birth_date("a", format="%d/%m/%y"), [("01/02/45", "1945-02-01", "same")]),
    (
        compare.event_date("a"),
        [
            ("2020-02-28", "28 Feb 2020", "same"),
            ("2020-02-29", "2020-03-01", "within 1 day"),
            ("2020-03-01", "2020-02-27", "within 4 days"),
            ("2020-01-01", "2020-04-02", "within 92 days"),
            ("2020-01-01", "2020-04-03", ELSE),
        ],
    ),
    (
        compare.event_date("a", signed=True),
        [
            ("2020-01-01", "2020-01-03", "right higher by up to 2 days"),
            ("2020-01-03", "2020-01-01", "right lower by up to 2 days"),
        ],
    ),
    (compare.event_date("a", format="days"), [("36975", "2001-03-25", "same")]),
    (
        compare.amount("a"),
        [
            ("10.25 GBP", "£10.25", "same"),
            ("1,200 kg", "about 1200", "same"),
            ("1000", "1003", "within 0.3%"),
            ("100", "97", "within 3%"),
            ("70", "100", "within 30%"),
            ("69", "100", ELSE),
            ("-5", "5", ELSE),
            ("on request", "5", MISSING),
        ],
    ),
    (compare.amount("a", decimal=","), [("1.200 kg", "1200", "same"), ("2,50 €", "2,5", "same")]),
    (
        compare.amount("a", signed=True),
        [(95.0, 100.0, "right higher by up to 10%"), (100.0, 95.0, "right lower by up to 10%")],
    ),
    (
        compare.whole_number("a"),
        [
            ("1992a", "c. 1992", "same"),
            ("1992", "92", "the same without its century"),
            ("39", "40", "within 1"),
            ("42", "40", "within 2"),
            ("45", "40", "within 5"),
            ("1892", "1992", "one edit apart"),
            ("1000", "985", "within 2%"),
            ("20", "40", ELSE),
            ("1e30", "7", ELSE),
            ("unknown", "7", MISSING),
        ],
    ),
    (compare.whole_number("a", offset=10), [(30, 40, "10 apart"), (30, 41, "within 1"), (40, 30, ELSE)]),
    (compare.whole_number("a", offset=-10), [(40, 30, "-10 apart")]),
]
