"""Put together the attributes that belong together: a whole and its parts, a set, a pair of coordinates."""

from collections.abc import Collection

from sqlfs.auto.attributes import Attribute
from sqlfs.auto.composites.addresses import join_address_parts
from sqlfs.auto.composites.births import split_birth_date
from sqlfs.auto.composites.groups import join_contact_sets, join_coordinates, join_series
from sqlfs.auto.composites.names import add_name_suffix, find_full_name, find_surname, relate_name_parts
from sqlfs.auto.composites.texts import join_mingled_texts, mark_swaps
from sqlfs.auto.profile import Profile
from sqlfs.compiler.source import fold


def combined(attributes: list[Attribute], profile: Profile, compared: Collection[str]) -> list[Attribute]:
    """Attributes named in `compared` have the user's own comparison, and stay as they are."""
    ours = [each for each in attributes if fold(each.name) not in compared]
    kept = [each for each in attributes if each not in ours]
    ours = join_contact_sets(join_series(ours))
    ours = find_full_name(find_surname(ours, profile), profile)
    ours = relate_name_parts(add_name_suffix(ours))
    ours = join_coordinates(split_birth_date(join_address_parts(ours, profile)))
    ours = mark_swaps(join_mingled_texts(ours, profile), profile)
    return [*ours, *kept]
