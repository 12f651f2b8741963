"""Products as shops list them: devices known by a model number, and groceries known by flavour and size."""

from dataclasses import dataclass, replace

from worlds.sampling import Zipf, capitals, digits, some_of, weighted
from worlds.vocabulary import invented_word, joined, phrases, table

# Product, category, usual price, sizes, features.
DEVICES = table("""
    Headphones | Audio | 80 | | Wireless, Noise Cancelling, Over-Ear, Sport
    Speaker | Audio | 60 | 10 W, 20 W, 40 W | Portable, Bluetooth, Waterproof
    Television | Video | 500 | 32 inch, 43 inch, 55 inch, 65 inch | 4K, Smart, OLED, LED
    Monitor | Computing | 220 | 24 inch, 27 inch, 32 inch | Curved, Gaming, Full HD
    Laptop | Computing | 800 | 256 GB, 512 GB, 1 TB | Slim, Touchscreen, Business
    Hard Drive | Computing | 90 | 500 GB, 1 TB, 2 TB, 4 TB | External, Portable, USB-C
    Printer | Computing | 150 | | Laser, Inkjet, All-in-One, Wireless
    Digital Camera | Video | 450 | 16 MP, 20 MP, 24 MP | Compact, Mirrorless, Zoom
    Kettle | Kitchen | 35 | 1 L, 1.5 L, 1.7 L | Stainless Steel, Cordless, Glass
    Microwave Oven | Kitchen | 120 | 700 W, 900 W, 1100 W | Digital, Stainless Steel, Compact
    Vacuum Cleaner | Home | 180 | | Cordless, Bagless, Upright, Robot
    Drill | Tools | 95 | 12 V, 18 V, 24 V | Cordless, Hammer, Brushless
""")
GROCERIES = table("""
    Coffee | Drinks | 7 | 250 g, 500 g, 1 kg | Dark Roast, Espresso, Decaf, Organic, House Blend
    Tea | Drinks | 4 | 20 bags, 40 bags, 80 bags | Green, Earl Grey, Peppermint, Breakfast
    Juice | Drinks | 3 | 330 ml, 1 L, 2 L | Orange, Apple, Cranberry, Mango
    Yogurt | Dairy | 2 | 150 g, 450 g, 1 kg | Strawberry, Vanilla, Natural, Peach
    Biscuits | Snacks | 2 | 150 g, 300 g, 600 g | Chocolate, Ginger, Oat, Butter
    Granola | Cereals | 5 | 375 g, 500 g, 750 g | Honey and Nut, Berry, Chocolate, Organic
    Pasta Sauce | Pantry | 3 | 190 g, 350 g, 680 g | Tomato and Basil, Garlic, Chilli, Mushroom
    Shampoo | Toiletries | 6 | 250 ml, 400 ml, 750 ml | Coconut, Repair, Volume, Sensitive
    Laundry Liquid | Household | 9 | 750 ml, 1.5 L, 3 L | Lavender, Fresh Cotton, Unscented
    Dog Food | Pets | 15 | 2 kg, 6 kg, 12 kg | Chicken, Lamb and Rice, Salmon, Puppy
""")
COLOURS = ["Black", "Black", "White", "Silver", "Grey", "Blue", "Red"]
SALES_TALK = phrases("New, Genuine, Free Shipping, Best Seller, Special Offer, (Retail Pack), In Stock")
CLAIMS = phrases("""Ideal for everyday use, A customer favourite, Quality you can trust, Great value,
    Made to a high standard, Makes a perfect gift, Delivered in recyclable packaging, While stocks last""")
OTHER_COLUMNS = {
    "brand": 0.65,
    "model": 0.4,
    "size": 0.25,
    "colour": 0.2,
    "category": 0.45,
    "price": 0.7,
    "barcode": 0.22,
    "description": 0.25,
}


@dataclass(frozen=True)
class Product:
    brand: str
    line: str
    noun: str
    category: str
    feature: str
    model: str
    size: str
    colour: str
    price: float
    barcode: str


class Products:
    name = "products"
    essential = {"product"}

    def __init__(self, rng, region):
        self.rng = rng
        self.structure = weighted(rng, {"no groups": 1, "product families": 2})
        self.device_share = rng.choice([0, 0.6, 1, 1])
        others = some_of(rng, OTHER_COLUMNS)
        for_devices = ("model", "colour")
        self.columns = ["product", *(name for name in others if self.device_share or name not in for_devices)]
        brands = [invented_word(rng) for _ in range(rng.choice([25, 80, 200]))]
        self.brands = Zipf(rng, brands)
        self.grouped_share = rng.uniform(0.15, 0.6)

    def other_layout(self):
        """The title says all of these again."""
        return [column for column in self.columns if column not in ("brand", "model", "size", "colour")]

    def identity(self, product):
        return product.brand, product.model or (product.line, product.noun, product.feature, product.size)

    def group(self):
        rng = self.rng
        is_device = rng.random() < self.device_share
        noun, category, price, sizes, features = rng.choice(DEVICES if is_device else GROCERIES)
        sizes, features = phrases(sizes), phrases(features)
        series, number = capitals(rng, rng.randint(1, 3)) + rng.choice(["", "-"]), rng.randint(100, 8999)
        ending = capitals(rng, rng.choice([0, 0, 1, 2]))
        first = Product(
            brand=self.brands.draw(),
            line=invented_word(rng) if not is_device or rng.random() < 0.5 else "",
            noun=noun,
            category=category,
            feature=rng.choice(features),
            model=f"{series}{number}{ending}" if is_device else "",
            size=rng.choice(sizes),
            colour=rng.choice(COLOURS) if is_device else "",
            price=int(price) * rng.lognormvariate(0, 0.4),
            barcode=digits(rng, 13),
        )
        family = [first]
        if self.structure == "product families" and rng.random() < self.grouped_share:
            for _ in range(rng.randint(1, 5)):
                number += rng.choice([1, 5, 10, 20, 100])
                variant = replace(
                    first,
                    model=f"{series}{number}{ending}" if is_device else "",
                    feature=first.feature if is_device or rng.random() < 0.5 else rng.choice(features),
                    size=rng.choice(sizes),
                    price=first.price * rng.uniform(0.8, 1.6),
                    # A maker's barcodes begin alike.
                    barcode=first.barcode[:8] + digits(rng, 5),
                )
                family.append(variant)
        return family

    def later(self, product, noise):
        return product

    def record(self, product, noise):
        model, size = product.model, product.size
        if noise.happens("model format", 2):
            model = model.replace("-", self.rng.choice(["", " "]))
        if noise.conventions.abbreviates != noise.happens("size format", 2):
            size = size.replace(" inch", '"').replace(" ", "")
        price = product.price * (self.rng.uniform(0.85, 1.15) if noise.happens("other price", 5) else 1)
        summary = joined(product.feature, product.noun.lower(), "by", product.brand)
        return {
            "product": self.title(replace(product, model=model, size=size), noise),
            "brand": noise.typed(product.brand, 0.4),
            "model": model,
            "size": size,
            "colour": product.colour,
            "category": product.category,
            "price": f"{round(price, 1) + 0.09:.2f}",
            "barcode": noise.keyed(product.barcode, 0.15),
            "description": joined(summary, size, *self.rng.sample(CLAIMS, 2), by=". ") + ".",
        }

    def title(self, product, noise):
        """Sellers leave out what they like, but seldom what sets a product apart from its variants."""
        brand = "" if noise.happens("brand left out", 0.6) else product.brand
        model = "" if noise.happens("model left out", 0.15) else product.model
        feature, size, colour = (
            "" if product.model and noise.happens("detail left out", 1.5) else detail
            for detail in (product.feature, product.size, product.colour)
        )
        words = noise.typed(noise.abbreviated(joined(product.line, feature, product.noun)))
        if noise.conventions.inverts_names != noise.happens("title order", 2):
            title = joined(joined(words, size, colour), joined(brand, model), by=" - ")
        else:
            title = joined(brand, model, words, size, colour)
        return joined(title, self.rng.choice(SALES_TALK) if noise.happens("sales talk") else "")
