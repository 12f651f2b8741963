"""People: alone, in households, or among colleagues."""

from dataclasses import dataclass, replace
from datetime import date

from worlds.companies import company_name
from worlds.geography import Address, address_columns, with_address_in_one_line
from worlds.names import NICKNAMES, ORIGINS
from worlds.sampling import Zipf, day_in, digits, shuffled, some_of, weighted
from worlds.vocabulary import joined, phrases, slug

NAME_COLUMNS = {
    ("first_name", "last_name"): 11,
    ("full_name",): 6,
    ("first_name", "middle_name", "last_name"): 2,
    ("salutation", "first_name", "last_name"): 1,
}
OTHER_COLUMNS = {
    "birth_date": 0.6,
    "sex": 0.35,
    "email": 0.6,
    "phone": 0.55,
    "address": 0.7,
    "national_id": 0.12,
    "employer": 0.12,
    "job_title": 0.12,
    "country": 0.08,
}
# With one of these, two people of the same name can be told apart.
IDENTIFYING = {"birth_date", "email", "phone", "address", "national_id"}
MAIL_HOSTS = phrases("mail, post, inbox, webmail, fastnet, homelink, letterbox, skyline, telco, bluewave")
MAILBOXES = phrases("""{given}.{surname}, {given}{surname}, {initial}{surname}, {given}.{surname}{number},
    {initial}{surname}{number}, {given}_{surname}, {surname}.{given}, {given}{surname}{year}""")
HANDLES = phrases("sunny, tiger, bookworm, skater, moonlight, pixel, rover, jazzcat, hiker, redfox, maple")
JOBS = phrases("""Manager, Sales Representative, Engineer, Teacher, Nurse, Accountant, Analyst, Director,
    Administrator, Consultant, Technician, Project Manager, Driver, Software Developer, Designer, Buyer,
    Receptionist, Electrician, Chef, Senior Engineer, Marketing Manager, Pharmacist, Lawyer, Surveyor""")
SEXES = ["female", "male"]


@dataclass(frozen=True)
class Person:
    origin: str
    sex: str
    given: str
    middle: str
    surname: str
    born: date
    address: Address
    phone: tuple
    national_id: str
    employer: str
    job: str
    email: str = ""
    suffix: str = ""


class People:
    name = "people"
    essential = {"full_name", "first_name", "last_name"}

    def __init__(self, rng, region):
        self.rng, self.region = rng, region
        self.structure = weighted(rng, {"no groups": 3, "households": 5, "colleagues": 2})
        extra = {"employer": 1, "job_title": 0.5} if self.structure == "colleagues" else {}
        others = some_of(rng, OTHER_COLUMNS | extra)
        if not IDENTIFYING & set(others) and rng.random() < 0.7:
            others.append(rng.choice(["birth_date", "email", "address"]))
        self.by_name_alone = not IDENTIFYING & set(others)
        if "address" in others:
            index = others.index("address")
            others[index : index + 1] = address_columns(rng)
        elif rng.random() < 0.4:
            others.append(rng.choice(["city", "city", "postcode"]))
        self.columns = [*weighted(rng, NAME_COLUMNS), *others]

        # Where the name is all there is, names are spread evenly, so that they differ by more than a typo.
        skew = 0 if self.by_name_alone else rng.uniform(0.7, 1.0)
        self.given_names = {
            (name, sex): Zipf(rng, getattr(origin, sex), skew)
            for name, origin in ORIGINS.items()
            for sex in SEXES
        }
        self.surnames = {name: Zipf(rng, origin.surnames, skew) for name, origin in ORIGINS.items()}
        self.origins = dict.fromkeys(ORIGINS, 1) | {region.country.main_origin: rng.choice([8, 20, 60])}
        self.hosts = Zipf(rng, shuffled(rng, MAIL_HOSTS), 2)
        self.jobs = Zipf(rng, JOBS)
        self.employers = Zipf(rng, [company_name(rng, region.country) for _ in range(300)])
        self.writes_middle_names = self.by_name_alone or rng.random() < 0.3
        self.grouped_share = rng.uniform(0.15, 0.7)

    def other_layout(self):
        if "full_name" in self.columns:
            return ["first_name", "last_name", *self.columns[1:]]
        parts = {"salutation", "first_name", "middle_name", "last_name"}
        columns = ["full_name", *(column for column in self.columns if column not in parts)]
        return with_address_in_one_line(columns) if self.rng.random() < 0.4 else columns

    def identity(self, person):
        name = person.given, person.surname
        return name if self.by_name_alone else (*name, person.suffix, person.address)

    def group(self):
        if self.structure == "no groups" or self.rng.random() > self.grouped_share:
            return [self.person()]
        return self.household() if self.structure == "households" else self.colleagues()

    def person(self, origin=None, sex=None, year=None, **shared):
        rng = self.rng
        origin, sex = origin or weighted(rng, self.origins), sex or rng.choice(SEXES)
        # Some children of immigrants get a local given name.
        given_names = self.given_names[origin if rng.random() < 0.8 else self.region.country.main_origin, sex]
        given, middle = given_names.draw(), given_names.draw()
        surname = self.surnames[origin].draw()
        if rng.random() < (0.3 if origin == "hispanic" else 0.03):
            surname += (" " if origin == "hispanic" else "-") + self.surnames[origin].draw()
        address = shared.get("address") or self.region.address()
        person = Person(
            origin=origin,
            sex=sex,
            given=given,
            middle=middle if middle != given and rng.random() < 0.7 else "",
            surname=surname,
            born=day_in(rng, year or rng.randint(1938, 2004)),
            address=address,
            phone=self.region.phone(address.town),
            national_id=f"{digits(rng, 3)}-{digits(rng, 2)}-{digits(rng, 4)}",
            employer=self.employers.draw(),
            job=self.jobs.draw(),
        )
        person = replace(person, **shared)
        return replace(person, email=person.email or self.email(person))

    def email(self, person, host=None, mailbox=None):
        rng = self.rng
        if mailbox is None and rng.random() < 0.1:
            return f"{rng.choice(HANDLES)}{rng.randint(1, 9999)}@{self.hosts.draw()}.example"
        local = (mailbox or rng.choice(MAILBOXES)).format(
            given=slug(person.given),
            initial=slug(person.given)[0],
            surname=slug(person.surname),
            number=rng.randint(1, 999),
            year=f"{person.born:%y}",
        )
        return f"{local}@{host or self.hosts.draw()}.example"

    def household(self):
        rng = self.rng
        head = self.person(year=rng.randint(1940, 1982))
        home = {"origin": head.origin, "surname": head.surname, "address": head.address}
        home |= {"phone": head.phone} if rng.random() < 0.65 else {}
        home |= {"email": head.email} if rng.random() < 0.15 else {}
        members = [head]
        if rng.random() < 0.8:
            sex = head.sex if rng.random() < 0.05 else SEXES[head.sex == "female"]
            own_surname = {"surname": self.surnames[head.origin].draw()} if rng.random() < 0.2 else {}
            members.append(
                self.person(sex=sex, year=head.born.year + rng.randint(-5, 5), **home | own_surname)
            )
        for _ in range(weighted(rng, {0: 5, 1: 3, 2: 2, 3: 1})):
            child = self.person(year=head.born.year + rng.randint(21, 34), **home)
            members.append(child)
            if rng.random() < 0.04:
                members.append(self.person(born=child.born, **home))
        if head.sex == "male" and rng.random() < 0.06:
            year = head.born.year + rng.randint(22, 34)
            members[0] = replace(head, suffix="Sr")
            members.append(self.person(sex="male", year=year, given=head.given, suffix="Jr", **home))
        return members

    def colleagues(self):
        rng = self.rng
        employer, office = company_name(rng, self.region.country), self.region.address()
        switchboard, mailbox = self.region.phone(office.town), rng.choice(MAILBOXES[:3])
        members = []
        for _ in range(min(1 + int(rng.paretovariate(1.1)), 40)):
            direct_line = (*switchboard[:2], digits(rng, 4))
            phone = switchboard if rng.random() < 0.6 else direct_line
            person = self.person(year=rng.randint(1958, 2002), employer=employer, address=office, phone=phone)
            members.append(replace(person, email=self.email(person, slug(employer), mailbox)))
        return members

    def later(self, person, noise):
        if noise.happens("move", 1.2):
            person = replace(person, address=self.region.moved(person.address))
        if noise.happens("new phone"):
            person = replace(person, phone=self.region.phone(person.address.town))
        if person.sex == "female" and not self.by_name_alone and noise.happens("marriage", 0.6):
            surname = self.surnames[person.origin].draw()
            person = replace(
                person, surname=self.rng.choice([surname, surname, f"{person.surname}-{surname}"])
            )
        if noise.happens("new email"):
            person = replace(person, email=self.email(person))
        if noise.happens("new job title"):
            person = replace(person, job=self.jobs.draw())
        return person

    def record(self, person, noise):
        mailbox, host = person.email.split("@")
        national_id = noise.keyed(person.national_id)
        return {
            **self.written_name(person, noise),
            **self.region.written_address(person.address, noise),
            "salutation": "Mr" if person.sex == "male" else self.rng.choice(["Ms", "Ms", "Mrs"]),
            "birth_date": noise.date(person.born),
            "sex": noise.conventions.sexes[person.sex],
            "email": f"{noise.typed(mailbox, 0.4)}@{host}",
            "phone": self.region.written_phone(person.phone, noise),
            "national_id": national_id.replace("-", "") if noise.happens("no dashes", 2) else national_id,
            "employer": noise.typed(noise.abbreviated(person.employer), 0.6),
            "job_title": person.job,
        }

    def written_name(self, person, noise):
        given, middle, surname = person.given, person.middle, person.surname
        if given in NICKNAMES and noise.happens("nickname", 1.8):
            given = self.rng.choice(NICKNAMES[given])
        elif not self.by_name_alone and noise.happens("initial", 0.4):
            given = given[0] + self.rng.choice(["", "."])
        if noise.happens("middle name lost", 2):
            middle = ""
        elif noise.happens("middle initial", 2.5):
            middle = middle[:1]
        if not self.by_name_alone and noise.happens("second surname lost", 1.5):
            surname = surname.replace("-", " ").split()[0] if len(surname) > 10 else surname
        given, surname = noise.typed(given), noise.typed(surname)
        if noise.happens("names exchanged", 0.2):
            given, surname = surname, given
        surname = joined(surname, "" if noise.happens("suffix lost") else person.suffix)
        forenames = joined(given, middle if self.writes_middle_names else "")
        if noise.conventions.inverts_names != noise.happens("name order", 0.7):
            full_name = f"{surname}, {forenames}"
        else:
            title = {"female": "Ms", "male": "Mr"}[person.sex] if noise.happens("title", 0.4) else ""
            full_name = joined(title, forenames, surname)
        return {"full_name": full_name, "first_name": given, "middle_name": middle, "last_name": surname}
