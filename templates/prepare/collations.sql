{# For each text column, how many of three spellings of a letter its collation tells apart. #}
SELECT {% for name in names %}count(DISTINCT {{ name | quote }}){{ ", " if not loop.last }}{% endfor %}

FROM (
  SELECT {{ names | map("quote") | join(", ") }} FROM {{ table }} AS t WHERE FALSE
{% for letter in ("a", "A", "á") %}
  UNION ALL SELECT {{ ([letter | literal] * names | length) | join(", ") }}
{% endfor %}
) AS letters
