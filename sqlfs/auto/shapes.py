"""The shapes that a value can have, as patterns over its standard text."""

from sqlfs.compare import words
from sqlfs.compare.cleaning import GREEK_OR_CYRILLIC

_UNIT = words.alternatives(words.UNIT_WORDS)

SHAPES = {
    "digit": "[0-9]",
    "integer": "^[-+']?[0-9]+([.]0)?$",
    "year": "^'?[0-9]{2}([.]0)?$|^[(']?(1[0-9]|20)[0-9]{2}([.]0|[a-z]?[).,]*)$",
    "measure": "^[$€£¥]?[0-9][0-9.,]*( [a-z]{1,3}|gbp|usd|eur|kg|[cmk]m|ml)$",
    "decimal_comma": ",[0-9]{1,2}([^0-9]|$)",
    "short_date": "^[0-9]{1,2}[-/.]([0-9]{1,2}|[a-z]{3})[-/.][0-9]{2}$",
    "day_first": "^(1[3-9]|[23][0-9])[-/.]",
    "day_second": "^[0-9]{1,2}[-/.](1[3-9]|[23][0-9])[-/.]",
    "social_security": "^[0-9]{3}-[0-9]{2}-[0-9]{4}$",
    "wordy": "[a-z]{5}",
    "foreign": GREEK_OR_CYRILLIC,
    "unspaced": r"[\x{3040}-\x{30ff}\x{4e00}-\x{9fff}\x{ac00}-\x{d7af}]",
    "suffix": f"[a-z][ ,]+{words.alternatives(words.GENERATIONS)}[.]?(,|$)",
    "unit": f"^(#|{_UNIT})[ .#]*[a-z]?[0-9]*[a-z]?$",
    "fine_decimal": "^-?[0-9]{1,3}[.,][0-9]{4,}$|^-[0-9]{1,3}[.,][0-9]{2,}$",
    "clock": "[0-9]:[0-9]{2}",
    "email": "^[^ @]+@[^ @]+$",
    "phone": "^[+(]?[0-9][0-9 ()/.-]*[ ()/-][0-9 ()/.-]*[0-9]( ?(x|ext[.]?) ?[0-9]+)?$|^[+0][0-9]{8,14}$",
    "postcode": "^([a-z]{1,2}[0-9][a-z0-9]? ?[0-9][a-z]{2}|[a-z][0-9][a-z] ?[0-9][a-z][0-9]"
    "|[0-9]{4} ?[a-z]{2}|[0-9]{5}-[0-9]{4})$",
    "street": f"^({_UNIT} [0-9a-z]+,? )?[^a-z]{{0,2}}[0-9]{{1,5}}[a-z]?,? ([a-z.] ?)*[0-9]*[a-z]{{2}}"
    "|^[a-z .'-]{5,30} [0-9]{1,3}[a-z]?$",
    "separated": "[;|]|^\\[.*\\]$",
    "numbered": r"[0-9]|\b(ii|iii|iv|vi|vii|viii|ix)\b",
    "company": "(^| )(ltd|limited|inc|llc|plc|gmbh|corp|corporation|co|company|s[.]?a|b[.]?v|ag|llp|group"
    f"|ооо|s[.]?r[.]?l)[.]?( |$)|{words.alternatives(words.UNSPACED_FORMS)}",
}
