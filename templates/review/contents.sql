{# A record's values as one text, in the form in which words are sought. #}
strip_accents(lower(concat({{ values | join(", ' ', ") }})))
