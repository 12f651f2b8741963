"""Papers as bibliographies cite them. Those by the same authors often share words of the title."""

from dataclasses import dataclass, replace

from worlds.names import ORIGINS
from worlds.sampling import Zipf, digits, shuffled, some_of, weighted
from worlds.vocabulary import invented_word, joined, phrases

QUALITIES = phrases("""efficient, robust, adaptive, scalable, Bayesian, nonlinear, distributed, sparse, fast,
    long-term, optimal, approximate, automated, stochastic, comparative, large-scale, incremental, spatial,
    hierarchical, real-time, low-cost, experimental, unsupervised, quantitative, probabilistic, parallel""")
METHODS = phrases("""analysis, estimation, modelling, detection, control, prediction, simulation, evaluation,
    measurement, classification, optimisation, monitoring, reconstruction, sampling, mapping, verification,
    imaging, forecasting, segmentation, calibration, inference, synthesis, tracking, screening""")
SUBJECTS = phrases("""protein folding, soil moisture, traffic flow, gene expression, query plans, sea ice,
    heat transfer, crop yield, blood pressure, market volatility, neural activity, air quality, metal fatigue,
    river discharge, social ties, power demand, tumour growth, speech errors, bird migration, packet loss,
    drug resistance, wage inequality, carbon uptake, sleep quality, wind shear, memory leaks, coral bleaching,
    voter turnout, bone density, seismic waves, battery ageing, water stress, supply risk, immune response,
    reading skills, magnetic domains, cache misses, insulin release, land use, turbulence, lipid transport""")
SETTINGS = phrases("""urban areas, sensor networks, older adults, thin films, tropical forests, data streams,
    developing countries, porous media, clinical trials, mobile devices, coastal waters, children, mice,
    small firms, cold climates, noisy environments, random graphs, primary care, satellite images, deserts,
    composite materials, online communities, high dimensions, public schools, embedded systems, twins""")
TITLES = phrases("""{quality} {method} of {subject} in {setting}, {quality} {method} of {subject},
    on the {method} of {subject} in {setting}, {name}: {quality} {method} of {subject},
    the effect of {other} on {subject} in {setting}, towards {quality} {method} of {subject} using {other},
    {subject} and {other}: evidence from {setting}, a framework for {quality} {subject} {method},
    does {other} explain {subject} in {setting}?, {subject} in {setting}: {quality} {method} with {name}""")
FIELDS = phrases("""Data Engineering, Applied Physics, Ecology, Public Health, Machine Learning, Economics,
    Materials Science, Hydrology, Molecular Biology, Control Systems, Statistics, Cognitive Science""")
VENUES = phrases("""Journal of {}, International Journal of {}, Transactions on {}, {} Letters, Annals of {},
    European Review of {}, Proceedings of the Conference on {}, International Symposium on {}""")
OTHER_COLUMNS = {"authors": 0.95, "venue": 0.8, "year": 0.9, "volume": 0.25, "pages": 0.35, "doi": 0.2}


@dataclass(frozen=True)
class Paper:
    title: str
    authors: tuple
    venue: str
    year: int
    volume: int
    pages: tuple
    doi: str


class Publications:
    name = "publications"
    essential = {"title", "citation"}

    def __init__(self, rng, region):
        self.rng = rng
        self.structure = weighted(rng, {"no groups": 1, "same authors": 2})
        self.columns = ["citation"] if rng.random() < 0.12 else ["title", *some_of(rng, OTHER_COLUMNS)]
        self.venues = Zipf(rng, shuffled(rng, [venue.format(field) for venue in VENUES for field in FIELDS]))
        self.grouped_share = rng.uniform(0.2, 0.6)

    def other_layout(self):
        return [column for column in self.columns if column not in ("volume", "pages", "doi")]

    def identity(self, paper):
        return paper.title

    def author(self):
        origin = ORIGINS[weighted(self.rng, dict.fromkeys(ORIGINS, 1) | {"english": 4})]
        return self.rng.choice(origin.female + origin.male), self.rng.choice(origin.surnames)

    def paper(self, authors, subject, venue, year):
        rng = self.rng
        title = rng.choice(TITLES).format(
            quality=rng.choice(QUALITIES),
            method=rng.choice(METHODS),
            subject=subject,
            other=rng.choice([other for other in SUBJECTS if other != subject]),
            setting=rng.choice(SETTINGS),
            name=invented_word(rng),
        )
        first_page = rng.randint(1, 1500)
        pages = first_page, first_page + rng.randint(4, 28)
        # The prefix 10.5555 is set aside for examples.
        doi = f"10.5555/{year}.{digits(rng, 6)}"
        return Paper(title[0].upper() + title[1:], tuple(authors), venue, year, year - 1980, pages, doi)

    def subject(self):
        """Real titles have rare words in them: a species, a compound, a site."""
        rare_word = invented_word(self.rng, ["ine", "ase", "ian", "ic", "oid", "ite"]).lower()
        return joined(rare_word if self.rng.random() < 0.6 else "", self.rng.choice(SUBJECTS))

    def group(self):
        rng = self.rng
        team = [self.author() for _ in range(weighted(rng, {1: 3, 2: 5, 3: 5, 4: 3, 5: 2, 7: 1}))]
        subject, venue, year = self.subject(), self.venues.draw(), rng.randint(1988, 2018)
        papers = [self.paper(team, subject, venue, year)]
        if self.structure == "no groups" or rng.random() > self.grouped_share:
            return papers
        if rng.random() < 0.05:
            title, sequel = papers[0].title, self.paper(team, subject, venue, year + 1)
            return [replace(papers[0], title=f"{title}, part I"), replace(sequel, title=f"{title}, part II")]
        for _ in range(rng.randint(1, 5)):
            authors = team if rng.random() < 0.5 else shuffled(rng, [*team[:3], self.author()])
            next_subject = subject if rng.random() < 0.6 else self.subject()
            next_venue = venue if rng.random() < 0.4 else self.venues.draw()
            papers.append(self.paper(authors, next_subject, next_venue, year + rng.randint(0, 5)))
        return papers

    def later(self, paper, noise):
        # A paper often appears online the year before it is printed.
        return replace(paper, year=paper.year + 1) if noise.happens("year in print", 0.5) else paper

    def record(self, paper, noise):
        title = noise.typed(noise.reworded(paper.title), 1.5)
        title = title.title() if noise.happens("title case", 2) else title
        authors, venue = self.written_authors(paper.authors, noise), noise.abbreviated(paper.venue)
        if noise.happens("venue as an acronym"):
            venue = "".join(word[0] for word in paper.venue.split() if word.istitle())
        first, last = paper.pages
        pages = f"{first}-{last}"
        if noise.happens("page format", 2):
            pages = self.rng.choice([f"{first}--{last}", f"pp. {pages}", str(first)])
        if noise.happens("citation style", 2):
            citation = f'{authors}, "{title}", {venue}, {paper.year}'
        else:
            citation = f"{authors} ({paper.year}). {title}. {venue} {paper.volume}, {pages}."
        return {
            "title": title,
            "authors": authors,
            "venue": venue,
            "year": str(paper.year),
            "volume": str(paper.volume),
            "pages": pages,
            "doi": ("doi:" if noise.happens("doi prefix", 2) else "") + paper.doi,
            "citation": citation,
        }

    def written_authors(self, authors, noise):
        if noise.conventions.abbreviates != noise.happens("initials", 2.5):
            authors = [(f"{given[0]}.", surname) for given, surname in authors]
        if noise.happens("author order", 0.4):
            authors = shuffled(self.rng, authors)
        is_inverted = noise.conventions.inverts_names != noise.happens("name order", 1.5)
        names = [f"{surname}, {given}" if is_inverted else f"{given} {surname}" for given, surname in authors]
        if len(names) > 2 and noise.happens("et al"):
            return f"{names[0]} et al."
        return noise.typed(("; " if is_inverted else ", ").join(names))
