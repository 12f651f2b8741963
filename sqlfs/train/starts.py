"""Where EM starts: a core of similar pairs, and a seed for each kind of pair that could be taken for it."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from sqlfs.train.mixture import CORE, Mixture, PairClass
from sqlfs.train.priors import Priors
from sqlfs.train.relations import Profiles, error_rates
from sqlfs.train.vectors import Flags, Floats, Vectors

#: The similarities from which the two starts take pairs for matches: as a careful person would, and as a
#: text matcher would.
STRICT, LOOSE = 0.8, 0.5
# Each kind of seed is made for this many fields at most, since EM's time grows with the classes.
_MOST_SEEDS = 8
# Levels that agree less fully than this are the lower degrees of similarity.
_LOW_GRADE = 0.7


def two_classes(vectors: Vectors, priors: Priors, similarity: float) -> Mixture:
    """Random non-matches, and a core of the pairs that are at least this similar."""
    # A random pair that stands for thousands must not be one of them.
    is_alike = (priors.similarity(vectors) >= similarity) & (vectors.blocked | (vectors.share == 1))
    alike, others = vectors.pairs * is_alike, vectors.pairs * ~is_alike
    u = vectors.normalised(vectors.by_state(others) + 1e-3)
    # EM cannot give a level the matches that the start denies it.
    m = vectors.normalised(
        0.8 * vectors.normalised(vectors.by_state(alike) + priors.typical) + 0.2 * priors.typical
    )
    random = PairClass.of(vectors, max(others.sum(), 1e-3), False, u)
    return Mixture([random, PairClass.of(vectors, max(alike.sum(), 1.0), True, m, prior=priors.typical)])


def seeded(vectors: Vectors, priors: Priors, similarity: float) -> Mixture:
    """The two classes and every seed. The core is bounded, so that it cannot turn into look-alikes."""
    start = two_classes(vectors, priors, similarity)
    random, core = start.classes
    errors = error_rates(two_classes(vectors, priors, STRICT), vectors, priors)
    half_lost = 1 - Profiles.of(start, vectors, priors).agreement[CORE] * (priors.bits > 0) / 2
    bounded = replace(core, most_apart=np.where(priors.identifies, errors, half_lost))
    seeds = _Seeds(random, core, vectors, priors)
    return Mixture([random, bounded, *seeds.differing(), *seeds.less_similar(), *seeds.sharing()])


def typical_mixture(vectors: Vectors, priors: Priors, matches: float) -> Mixture:
    """So many matches with typical errors, beside all pairs as they are. Nothing is fitted."""
    u = vectors.normalised(vectors.totals + 0.5)
    m = np.where(priors.is_ignored[vectors.field], u, priors.typical)
    return Mixture(
        [PairClass.of(vectors, vectors.pairs.sum(), False, u), PairClass.of(vectors, matches, True, m)]
    )


class _Seeds:
    def __init__(self, random: PairClass, core: PairClass, vectors: Vectors, priors: Priors) -> None:
        self._u, self._m, self._matches = random.probabilities, core.probabilities, core.size
        self._vectors, self._priors = vectors, priors
        self._fields = np.arange(len(vectors.spans))
        self._by_bits = np.argsort(-priors.bits, kind="stable")
        self._telling = self._by_bits[priors.is_telling[self._by_bits]][:_MOST_SEEDS]
        self._is_sparse = vectors.field_sums(vectors.presence * ~vectors.present) > 0.5

    def differing(self) -> Iterator[PairClass]:
        """Like the core but for something: relatives, people who moved, namesakes, and twins or errors."""
        priors, identifies, is_family = self._priors, self._priors.identifies, self._priors.having("family")
        differences = [identifies & ~self._is_sparse, priors.having("address") & (priors.bits > 0)]
        if is_family.any():
            is_name = is_family | (self._fields == np.argmax(identifies))
            differences.append(~is_name & priors.is_telling)
        differences += [
            self._fields == field for field in self._by_bits[identifies[self._by_bits]][:_MOST_SEEDS]
        ]
        for differs in {tuple(each): each for each in differences}.values():
            if differs.any() and (priors.bits[~differs] > 0).any():
                # A class that differs on a field which few pairs have consists of those pairs alone.
                requires = differs & self._is_sparse & (differs.sum() == 1)
                seed = self._seed(0.1 * self._matches, self._m, differs)
                yield replace(seed, like_core=~differs & (identifies | is_family), requires=requires)

    def less_similar(self) -> Iterator[PairClass]:
        """At the lower degrees of a text's similarity: variants, or matches in another format."""
        vectors, priors = self._vectors, self._priors
        for field in np.flatnonzero(priors.identifies):
            is_low = (vectors.field == field) & (priors.grades < _LOW_GRADE)
            if (is_low & priors.agrees).any() and len(self._telling) > 1:
                probabilities = np.where(
                    vectors.field == field, self._m * (is_low + 0.02), (self._m + self._u) / 2
                )
                yield self._seed(0.3 * self._matches, probabilities, np.zeros_like(priors.identifies))

    def sharing(self) -> Iterator[PairClass]:
        """With one thing in common, such as a town, and whatever turns out to come with it."""
        vectors, priors = self._vectors, self._priors
        is_known = priors.having("identifier", "identifying") & priors.identifies & ~self._is_sparse
        for field in self._telling:
            agrees, differs = (vectors.field == field) & priors.agrees, is_known & (self._fields != field)
            alike = np.sqrt(self._u * self._m) * (agrees + 1e-3)
            probabilities = np.where(vectors.field == field, alike, 0.9 * self._u + 0.1 * self._m)
            # Among two fields, a class that is free on both could take the matches for itself.
            if (
                len(self._telling) > 2
                or (priors.identifies & ~self._is_sparse & (self._fields != field)).any()
            ):
                yield self._seed(0.3 * vectors.totals[agrees].sum(), probabilities, differs)

    def _seed(self, size: float, probabilities: Floats, differs: Flags) -> PairClass:
        vectors, priors = self._vectors, self._priors
        # Look-alikes disagree less widely than strangers do.
        chance = vectors.normalised(priors.chance + 0.1 * priors.typical * ~priors.agrees)
        probabilities = vectors.normalised(np.where(differs[vectors.field], chance, probabilities))
        return replace(PairClass.of(vectors, size, False, probabilities), at_chance=differs)
