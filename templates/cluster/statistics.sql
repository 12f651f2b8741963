{# Each cluster's size, the share of its pairs that reach the threshold, and the weakest of those. #}
WITH parts AS (
  SELECT leader, count(*) AS records, min(confidence) AS confidence
  FROM {{ confidence }} AS c
  GROUP BY leader, rec_source
),
sized AS (
  SELECT
    leader,
    sum(records) AS records,
    (sum(records) * sum(records) - sum(records{{ " * records" if by_source }})) / 2 AS possible,
    min(confidence) AS confidence
  FROM parts
  GROUP BY leader
),
inside AS (
  SELECT l.leader, count(*) AS pairs, min(e.weight) AS weight
  FROM {{ edges }} AS e
  JOIN {{ confidence }} AS l ON l.rec_key = e.key_l
  JOIN {{ confidence }} AS r ON r.rec_key = e.key_r AND r.leader = l.leader
  WHERE e.weight >= {{ cut | literal }}
  GROUP BY l.leader
)
SELECT
  {{ "n.cluster_id" if ids else "s.leader + 1" }} AS cluster_id,
  CAST(s.records AS BIGINT) AS size,
  CAST(coalesce(i.pairs, 0) AS DOUBLE) / nullif(s.possible, 0) AS density,
  CASE WHEN i.pairs > 0 THEN {{ probability }} END AS weakest_link,
  s.confidence
FROM sized AS s
LEFT JOIN inside AS i ON i.leader = s.leader
{% if ids %}
JOIN {{ ids }} AS n ON n.leader = s.leader
{% endif %}
ORDER BY cluster_id
