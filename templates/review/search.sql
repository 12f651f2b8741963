{# The first records that hold every word, each with the number of them all. An exact id leads. #}
SELECT rec_key, count(*) OVER ()
FROM ({{ parts | join(" UNION ALL ") }}) AS records
WHERE
{% for word in words %}
  {{ "AND " if not loop.first }}contains(contents, strip_accents(lower({{ word | literal }})))
{% endfor %}
ORDER BY CASE WHEN id = {{ query | literal }} THEN 0 ELSE 1 END, rec_key
LIMIT {{ most }}
