{# The records that a sample holds many copies of. Spark sorts only by an aggregate that is selected. #}
SELECT hub, {{ columns | join(", ") }}
FROM (
  SELECT min(rec_key) AS hub, count(*) AS copies, {{ columns | join(", ") }}
  FROM ({{ records }}) AS r
  WHERE {{ sampled }}
  GROUP BY {{ columns | join(", ") }}
) AS counted
WHERE copies >= {{ least }}
ORDER BY copies DESC, hub ASC
LIMIT {{ most }}
