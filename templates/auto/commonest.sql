{# Each column's commonest values. #}
SELECT column_index, value, copies
FROM (
  SELECT column_index, value, copies, row_number() OVER (PARTITION BY column_index ORDER BY copies DESC, first_key) AS position
  FROM (SELECT column_index, value, count(*) AS copies, min(rec_key) AS first_key FROM {{ cells }} GROUP BY column_index, value) AS counted
) AS ranked
WHERE position <= {{ top }}
ORDER BY column_index, position
