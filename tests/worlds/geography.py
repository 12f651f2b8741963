"""An invented region with the address and telephone formats of a real country."""

from dataclasses import dataclass

from worlds.names import ORIGINS
from worlds.sampling import Zipf, capitals, digits, shuffled, weighted
from worlds.vocabulary import invented_word, joined, phrases


@dataclass(frozen=True)
class Country:
    code: str
    name: str
    main_origin: str
    town_endings: list[str]
    states: list[str]
    street_names: list[str]
    street_types: list[str]
    unit_words: list[str]
    phone_formats: list[str]
    legal_forms: list[str]


ENGLISH_STREETS = phrases("""Main, High, Church, Park, Station, Oak, Mill, Maple, Victoria, Cedar, School,
    Elm, Lake, Hill, Bridge, Queen, King, Pine, Market, Chestnut, River, Meadow, Spring, Orchard, Willow,
    North Park, West End, South Bank, East View, Mount Pleasant, Highland, Forest, Chapel, Garden, Union,
    Castle, Harbour, Sunset, Valley, Prospect, Birch, Windmill, Quarry, College, Ferry, Old Barn, Canal""")
GERMAN_STREETS = phrases("""Haupt, Schul, Garten, Bahnhof, Dorf, Berg, Birken, Linden, Kirch, Wald, Ring,
    Wiesen, Mühlen, Goethe, Schiller, Amsel, Feld, Rosen, Buchen, Eichen, Markt, Post, Brunnen, Schloss, Bach,
    Tannen, Sonnen, Friedhof, Hafen, Kloster, Mozart, Ufer, Burg, Finken, Ahorn""")
COUNTRIES = {
    "US": Country(
        "US",
        "United States",
        "english",
        phrases("ton, ville, field, burg, wood, dale, port, mont, boro, ton Falls, a Springs, ia City"),
        phrases("CA, TX, NY, FL, IL, PA, OH, GA, NC, MI, WA, CO, OR, MN"),
        ENGLISH_STREETS,
        phrases("Street, Avenue, Road, Drive, Lane, Court, Boulevard, Place, Way"),
        ["Apartment", "Apt", "Unit", "#"],
        ["({0}) {1}-{2}", "{0}-{1}-{2}", "{0}{1}{2}", "+1 {0} {1} {2}"],
        ["Inc", "LLC", "Incorporated", "Corporation", "Company", "Inc."],
    ),
    "GB": Country(
        "GB",
        "United Kingdom",
        "english",
        phrases("ton, ham, bury, ford, chester, by, wick, mouth, bridge, minster, ley, ton-on-Sea"),
        phrases("Kent, Essex, Devon, Surrey, Norfolk, Lancashire, North Yorkshire, Cumbria, Fife, Powys"),
        ENGLISH_STREETS,
        phrases("Road, Street, Lane, Close, Avenue, Drive, Crescent, Terrace, Gardens"),
        ["Flat", "Apartment", "Apt"],
        ["0{0} {1} {2}", "0{0}{1}{2}", "0{0}{1} {2}", "+44 {0} {1}{2}"],
        ["Ltd", "Limited", "Limited", "Ltd.", "PLC", "LLP"],
    ),
    "DE": Country(
        "DE",
        "Deutschland",
        "german",
        phrases("dorf, heim, hausen, burg, bach, stadt, ingen, feld, berg, au, brück, stedt"),
        phrases("Bayern, Nordrhein-Westfalen, Hessen, Sachsen, Niedersachsen, Thüringen, Brandenburg"),
        GERMAN_STREETS,
        phrases("straße, weg, allee, platz, gasse, damm"),
        ["Wohnung", "Whg.", "App."],
        ["0{0} {1}{2}", "0{0}/{1}{2}", "0{0}{1}{2}", "+49 {0} {1}{2}"],
        ["GmbH", "GmbH", "AG", "KG", "GmbH & Co. KG", "e.K."],
    ),
}
# Most streets have common names. The rest are named after someone, and are nearly unique.
COMMON_STREET_SHARE = 0.55
# Few, so that outside Britain a postcode says little more than the town does.
DISTRICTS_PER_TOWN = 12


@dataclass(frozen=True)
class Town:
    name: str
    state: str
    postcode_prefix: str
    area_code: str
    latitude: float
    longitude: float


@dataclass(frozen=True)
class Address:
    number: int
    unit: str
    street: str
    postcode: str
    town: Town


class Region:
    def __init__(self, rng):
        self.rng = rng
        self.country = COUNTRIES[weighted(rng, {"US": 5, "GB": 3, "DE": 2})]
        self.states = Zipf(rng, shuffled(rng, self.country.states))
        towns = [self.new_town() for _ in range(rng.choice([6, 30, 100, 300]))]
        self.towns = Zipf(rng, towns, rng.uniform(0.9, 1.5))
        self.street_names = Zipf(rng, self.country.street_names)
        self.street_types = Zipf(rng, self.country.street_types, 1.5)
        self.postcodes = {}

    def new_town(self):
        rng = self.rng
        name = invented_word(rng, self.country.town_endings).title().replace("-On-", "-on-")
        prefix = name[:2].upper() if self.country.code == "GB" else digits(rng, 3)
        area_code = str(rng.randint(201, 989))
        return Town(name, self.states.draw(), prefix, area_code, rng.uniform(48, 52), rng.uniform(-3, 9))

    def new_postcode(self, town):
        rng = self.rng
        district = rng.randint(1, DISTRICTS_PER_TOWN)
        if self.country.code == "GB":
            return f"{town.postcode_prefix}{district} {digits(rng, 1)}{capitals(rng, 2)}"
        return f"{town.postcode_prefix}{district:02}"

    def address(self, town=None, unit_share=0.15):
        rng, town = self.rng, town or self.towns.draw()
        is_common = rng.random() < COMMON_STREET_SHARE
        surnames = ORIGINS[self.country.main_origin].surnames
        name = self.street_names.draw() if is_common else rng.choice(surnames)
        street = joined(name, self.street_types.draw(), by="" if self.country.code == "DE" else " ")
        if (town, street) not in self.postcodes:
            self.postcodes[town, street] = self.new_postcode(town)
        highest = rng.choice([99, 999, 9999] if self.country.code == "US" else [30, 90, 250])
        unit = f"{rng.randint(1, 24)}{rng.choice(['', '', 'A', 'B'])}" if rng.random() < unit_share else ""
        return Address(rng.randint(1, highest), unit, street, self.postcodes[town, street], town)

    def moved(self, address):
        """About half of all moves stay within the town."""
        return self.address(address.town if self.rng.random() < 0.5 else None)

    def phone(self, town):
        return town.area_code, str(self.rng.randint(200, 999)), digits(self.rng, 4)

    def written_phone(self, phone, noise):
        formats = self.country.phone_formats
        usual = formats[noise.conventions.phone_format]
        pattern = self.rng.choice(formats) if noise.happens("phone format", 2) else usual
        area_code, exchange, line = phone
        return pattern.format(area_code, exchange, noise.keyed(line))

    def written_address(self, address, noise, unit_loss=1.5, number_error=0.2):
        """The address in every form that a column may hold it."""
        country, is_german = self.country, self.country.code == "DE"
        number = noise.keyed(str(address.number), number_error)
        street_name = noise.typed(noise.abbreviated(address.street))
        word = self.rng.choice(country.unit_words) if noise.happens("unit word", 3) else country.unit_words[0]
        has_unit = address.unit and not noise.happens("unit lost", unit_loss)
        unit = noise.abbreviated(f"{word} {address.unit}").replace("# ", "#") if has_unit else ""
        building = joined(street_name, number) if is_german else joined(number, street_name)
        street = joined(unit, building, by=", ") if country.code == "GB" else joined(building, unit)
        city, postcode = noise.typed(address.town.name, 0.6), noise.keyed(address.postcode)
        if noise.happens("postcode format"):
            postcode = postcode.replace(" ", "") + (f"-{digits(self.rng, 4)}" if country.code == "US" else "")
        last = "" if noise.happens("postcode left off") else postcode
        locality = {
            "US": f"{city}, {joined(address.town.state, last)}",
            "GB": joined(city, last, by=", "),
            "DE": joined(last, city),
        }[country.code]
        return {
            "address": f"{street}, {locality}",
            "street": street,
            "address_1": building,
            "unit": unit,
            "house_number": number,
            "street_name": street_name,
            "city": city,
            "state": address.town.state,
            "postcode": postcode,
            "country": country.code if noise.happens("country code", 2) else country.name,
        }


def address_columns(rng):
    return weighted(
        rng,
        {
            ("address",): 6,
            ("street", "city", "postcode"): 6,
            ("street", "city", "state", "postcode"): 3,
            ("street", "city"): 2,
            ("street", "postcode"): 1,
            ("address_1", "unit", "city", "postcode"): 2,
            ("house_number", "street_name", "unit", "city", "postcode"): 2,
        },
    )


def with_address_in_one_line(columns):
    """The same columns with the parts of a street address replaced by the whole."""
    if not {"street", "address_1", "street_name"} & set(columns):
        return list(columns)
    parts = {"street", "address_1", "unit", "house_number", "street_name", "city", "state", "postcode"}
    return list(dict.fromkeys("address" if column in parts else column for column in columns))
