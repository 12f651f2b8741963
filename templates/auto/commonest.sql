{# Each column's commonest values. #}
SELECT place, value, copies
FROM (
  SELECT place, value, copies, row_number() OVER (PARTITION BY place ORDER BY copies DESC, first_key) AS position
  FROM (SELECT place, value, count(*) AS copies, min(rec_key) AS first_key FROM {{ cells }} GROUP BY place, value) AS counted
) AS ranked
WHERE position <= {{ top }}
ORDER BY place, position
