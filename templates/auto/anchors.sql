{# Some pairs of records that alone share their keys. Each pair is two rows, the earlier record first. #}
WITH sqlfs_anchored AS (
  SELECT * FROM ({{ records }}) AS records WHERE {{ keys | join(" IS NOT NULL AND ") }} IS NOT NULL
),
sqlfs_twos AS (
  SELECT {{ keys | join(", ") }}, min(rec_key) AS rec_key
  FROM sqlfs_anchored
  GROUP BY {{ keys | join(", ") }}
  HAVING count(*) = 2{{ " AND min(rec_source) <> max(rec_source)" if across }}
),
sqlfs_drawn AS (
  SELECT * FROM sqlfs_twos ORDER BY {{ draw }} ASC, rec_key ASC LIMIT {{ most }}
)
SELECT a.{{ values | join(", a.") }}
FROM sqlfs_anchored AS a
JOIN sqlfs_drawn AS d ON {% for key in keys %}a.{{ key }} = d.{{ key }}{{ " AND " if not loop.last }}{% endfor %}

ORDER BY d.rec_key ASC, a.rec_key ASC
