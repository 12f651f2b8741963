"""Places: bare addresses or named venues, scattered or close together."""

from dataclasses import dataclass, replace

from worlds.companies import ADJECTIVES, NOUNS, brand
from worlds.geography import Address, address_columns, with_address_in_one_line
from worlds.sampling import some_of, weighted
from worlds.vocabulary import joined, phrases

VENUE_TYPES = phrases("""Cafe, Restaurant, Hotel, Bar and Grill, Pizzeria, Primary School, Gallery, Theatre,
    Surgery, Gym, Inn, Market, Library, Community Hall""")
HOME_TYPES = ["Detached", "Semi-detached", "Terraced", "Bungalow"]
# In degrees: a town is some kilometres across, neighbours are 20 m apart, and geocoders differ by 10 m.
TOWN_SPREAD, NEIGHBOUR_STEP, GEOCODING_ERROR = 0.03, 0.0002, 0.0001


@dataclass(frozen=True)
class Place:
    name: str
    category: str
    address: Address
    latitude: float
    longitude: float
    phone: tuple
    floor_area: int


class Places:
    name = "places"
    essential = {"place", "address", "street", "address_1", "house_number", "street_name", "unit"}

    def __init__(self, rng, region):
        self.rng, self.region = rng, region
        self.are_venues = rng.random() < 0.4
        flats = 0 if self.are_venues else 2
        self.structure = weighted(rng, {"no groups": 1, "neighbours": 1, "flats": flats})
        optional = {"category": 0.4, "phone" if self.are_venues else "floor_area": 0.4, "country": 0.1}
        self.columns = [
            *(["place"] if self.are_venues else []),
            *address_columns(rng),
            *(["latitude", "longitude"] if rng.random() < 0.35 else []),
            *some_of(rng, optional),
        ]
        self.grouped_share = rng.uniform(0.1, 0.4)

    def other_layout(self):
        return with_address_in_one_line(self.columns)

    def identity(self, place):
        return place.address.town.name, place.address.street, place.address.number, place.address.unit

    def place(self, address, latitude, longitude):
        rng = self.rng
        home_type = "Flat" if address.unit else rng.choice(HOME_TYPES)
        category = rng.choice(VENUE_TYPES) if self.are_venues else home_type
        names = [brand(rng, self.region.country), f"The {rng.choice(ADJECTIVES)} {rng.choice(NOUNS)}"]
        name, phone = rng.choices(names, [4, 1])[0], self.region.phone(address.town)
        return Place(name, category, address, latitude, longitude, phone, int(rng.lognormvariate(4.4, 0.35)))

    def group(self):
        rng, address = self.rng, self.region.address(unit_share=0.05)
        latitude = rng.gauss(address.town.latitude, TOWN_SPREAD)
        longitude = rng.gauss(address.town.longitude, TOWN_SPREAD)
        if self.structure == "no groups" or rng.random() > self.grouped_share:
            return [self.place(address, latitude, longitude)]
        indexes = range(rng.randint(2, 12))
        if self.structure == "flats":
            is_lettered = rng.random() < 0.4
            units = [
                f"{index // 3 + 1}{'ABC'[index % 3]}" if is_lettered else str(index + 1) for index in indexes
            ]
            return [self.place(replace(address, unit=unit), latitude, longitude) for unit in units]
        houses = [replace(address, number=address.number + 2 * index, unit="") for index in indexes]
        return [self.place(houses[index], latitude, longitude + index * NEIGHBOUR_STEP) for index in indexes]

    def later(self, place, noise):
        return (
            replace(place, phone=self.region.phone(place.address.town)) if noise.happens("phone") else place
        )

    def record(self, place, noise):
        error = GEOCODING_ERROR if noise.happens("other geocoder", 5) else 0
        decimals = 3 if noise.happens("rounding") else 5
        name = joined(place.name, "" if noise.happens("venue type lost") else place.category)
        name = name.removeprefix("The ") if noise.happens("article lost", 2) else name
        return {
            # Without its number or its flat an address is another address, so these are seldom wrong.
            **self.region.written_address(place.address, noise, unit_loss=0.1, number_error=0.05),
            "place": noise.typed(noise.abbreviated(name)),
            "category": place.category,
            "latitude": f"{self.rng.gauss(place.latitude, error):.{decimals}f}",
            "longitude": f"{self.rng.gauss(place.longitude, error):.{decimals}f}",
            "phone": self.region.written_phone(place.phone, noise),
            "floor_area": str(
                place.floor_area + (self.rng.randint(-3, 3) if noise.happens("area", 2) else 0)
            ),
        }
