"""Companies: unrelated, branches of a chain, sister companies, or tenants of one building."""

from dataclasses import dataclass, replace

from worlds.geography import Address, address_columns, with_address_in_one_line
from worlds.names import ORIGINS
from worlds.sampling import digits, some_of, weighted
from worlds.vocabulary import invented_word, joined, phrases, slug, table

INDUSTRIES = {
    trade: industry
    for industry, trades in table("""
        Construction | Construction, Roofing, Plumbing and Heating, Electrical, Homes, Engineering
        Technology | Technologies, Software, Systems, Digital, Data Services, Networks
        Manufacturing | Manufacturing, Plastics, Tools, Packaging, Textiles, Steel
        Finance | Capital, Insurance, Asset Management, Holdings, Accounting
        Health | Dental, Pharmacy, Medical Group, Opticians, Care Services
        Retail | Books, Motors, Furniture, Garden Centre, Hardware, Trading
        Food | Bakery, Foods, Coffee, Brewing Company, Catering
        Transport | Logistics, Freight, Travel, Shipping International
        Professional services | Consulting, Associates, Legal Services, Design, Media, Property Management
    """)
    for trade in phrases(trades)
}
TRADES = list(INDUSTRIES)
ADJECTIVES = phrases("""Blue, Golden, Silver, Red, Green, North, West, Royal, First, United, Bright, Grand,
    Iron, Summit, Pacific, Central, Prime, Swift, Clear, Crown""")
NOUNS = phrases("""River, Oak, Star, Bridge, Peak, Harbour, Lion, Valley, Gate, Stone, Falcon, Anchor, Field,
    Coast, Arrow, Beacon, Forge, Orchard, Compass, Tower""")
OTHER_COLUMNS = {
    "phone": 0.55,
    "website": 0.45,
    "email": 0.25,
    "tax_id": 0.22,
    "industry": 0.35,
    "employees": 0.15,
    "founded": 0.15,
    "country": 0.15,
}


@dataclass(frozen=True)
class Company:
    brand: str
    trade: str
    legal_form: str
    address: Address
    phone: tuple
    domain: str
    tax_id: str
    employees: int
    founded: int
    is_branch: bool = False
    branch_name: str = ""


def brand(rng, country):
    surname, partner = rng.sample(ORIGINS[country.main_origin].surnames, 2)
    patterns = {
        invented_word(rng): 10,
        surname: 4,
        f"{surname} and {partner}": 2,
        f"{surname} Brothers": 1,
        f"{rng.choice(ADJECTIVES)} {rng.choice(NOUNS)}": 3,
    }
    return weighted(rng, patterns)


def company_name(rng, country):
    return f"{brand(rng, country)} {rng.choice(TRADES)}"


class Companies:
    name = "companies"
    essential = {"company"}

    def __init__(self, rng, region):
        self.rng, self.region = rng, region
        self.structure = weighted(rng, {"no groups": 4, "branches": 4, "sister companies": 2, "tenants": 1})
        # Branches differ in little but the address.
        self.has_address = self.structure in ("branches", "tenants") or rng.random() < 0.65
        location = address_columns(rng) if self.has_address else rng.choice([(), ("city",)])
        self.columns = ["company", *location, *some_of(rng, OTHER_COLUMNS)]
        self.grouped_share = rng.uniform(0.05, 0.3)

    def other_layout(self):
        return with_address_in_one_line(self.columns)

    def identity(self, company):
        if company.is_branch:
            return company.brand, company.trade, company.address.street, company.address.town
        return company.brand, company.trade

    def company(self, **shared):
        rng, country = self.rng, self.region.country
        name, trade = shared.get("brand") or brand(rng, country), rng.choice(TRADES)
        address = shared.get("address") or self.region.address(unit_share=0.05)
        company = Company(
            brand=name,
            trade=trade,
            legal_form=rng.choice(country.legal_forms) if rng.random() < 0.8 else "",
            address=address,
            phone=self.region.phone(address.town),
            domain=joined(slug(name), slug(trade.split()[0]), by=rng.choice(["", "-"])) + ".example",
            tax_id=digits(rng, 9),
            employees=1 + int(rng.lognormvariate(2.5, 1.4)),
            founded=2023 - min(int(rng.expovariate(1 / 20)), 150),
        )
        return replace(company, **shared)

    def group(self):
        rng, first = self.rng, self.company()
        if self.structure == "no groups" or rng.random() > self.grouped_share:
            return [first]
        size = min(1 + int(rng.paretovariate(1.0)), 25)
        if self.structure == "branches":
            return self.branches(first, size)
        if self.structure == "tenants":
            return [self.company(address=first.address) for _ in range(size)]
        head_office = {"address": first.address, "phone": first.phone} if rng.random() < 0.5 else {}
        return [self.company(brand=first.brand, **head_office) for _ in range(min(size, 5))]

    def branches(self, first, count):
        chain = {name: getattr(first, name) for name in ("brand", "trade", "legal_form", "domain")}
        # Franchises are taxed apart; other branches are not.
        chain |= {"tax_id": first.tax_id} if self.rng.random() < 0.5 else {}
        branches = [self.company(is_branch=True, **chain) for _ in range(count)]
        if self.rng.random() < 0.4:
            return [replace(branch, branch_name=branch.address.town.name) for branch in branches]
        return branches

    def later(self, company, noise):
        # A branch that moved could not be told from another branch.
        if not company.is_branch and noise.happens("move", 0.8):
            company = replace(company, address=self.region.moved(company.address))
        if noise.happens("new phone"):
            company = replace(company, phone=self.region.phone(company.address.town))
        if noise.happens("growth", 3):
            company = replace(company, employees=1 + int(company.employees * self.rng.uniform(0.8, 1.4)))
        return company

    def record(self, company, noise):
        rng, country = self.rng, self.region.country
        prefix = rng.choice(["", "http://", "https://www."]) if noise.happens("web prefix", 3) else "www."
        mailbox = rng.choice(["sales", "office", "accounts"]) if noise.happens("mailbox", 2) else "info"
        tax_prefix = country.code if noise.happens("tax prefix", 2) else ""
        return {
            **self.region.written_address(company.address, noise),
            "company": self.written_name(company, noise),
            "phone": self.region.written_phone(company.phone, noise),
            "website": prefix + company.domain,
            "email": f"{mailbox}@{company.domain}",
            "tax_id": tax_prefix + noise.keyed(company.tax_id),
            "industry": INDUSTRIES[rng.choice(TRADES) if noise.happens("industry", 0.5) else company.trade],
            "employees": str(company.employees),
            "founded": str(company.founded),
        }

    def written_name(self, company, noise):
        trade, legal_form = company.trade, company.legal_form
        if noise.happens("legal form lost", 2.5):
            legal_form = ""
        elif noise.happens("other legal form", 0.7):
            legal_form = self.rng.choice(self.region.country.legal_forms)
        if noise.happens("trade shortened"):
            trade = trade.split()[0]
        elif self.has_address and self.structure != "sister companies" and noise.happens("trade lost", 0.4):
            trade = ""
        article = "The" if noise.happens("article", 0.2) else ""
        name = noise.typed(noise.abbreviated(joined(article, company.brand, trade, legal_form)), 1.3)
        return joined(name, "" if noise.happens("branch name lost", 2) else company.branch_name, by=" - ")
