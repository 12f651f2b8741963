{# The records that a sample holds many copies of. #}
SELECT min(rec_key) AS hub, {{ columns | join(", ") }}
FROM ({{ records }}) AS r
WHERE {{ sampled }}
GROUP BY {{ columns | join(", ") }}
HAVING count(*) >= {{ least }}
ORDER BY count(*) DESC, min(rec_key) ASC
LIMIT {{ most }}
