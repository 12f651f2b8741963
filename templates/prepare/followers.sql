{#
  The records of each large crowd, but for the few that stand for it. A near copy has the hub's values in
  at least two of the varied columns, and in half of those that it fills. It joins the first hub that it is near.
#}
WITH compared AS (
  SELECT
    r.rec_key,
    h.hub,
    CASE WHEN {% for name in columns %}r.{{ name }} = h.{{ name }}{{ " AND " if not loop.last }}{% endfor %} THEN 1 ELSE 0 END AS is_copy,
    0{% for name in varied %} + CASE WHEN r.{{ name }} = h.{{ name }} AND r.{{ name }} <> '' THEN 1 ELSE 0 END{% endfor %} AS same,
    0{% for name in varied %} + CASE WHEN r.{{ name }} <> '' AND h.{{ name }} <> '' THEN 1 ELSE 0 END{% endfor %} AS filled
  FROM ({{ records }}) AS r
  CROSS JOIN {{ hubs }} AS h
),
near AS (
  SELECT rec_key, hub, is_copy FROM compared WHERE is_copy = 1 OR (same >= 2 AND 2 * same >= filled)
),
{# A noisy crowd has several hubs, and the one that the most records are near speaks for it. #}
chosen AS (
  SELECT n.rec_key, n.hub, n.is_copy, row_number() OVER (PARTITION BY n.rec_key ORDER BY s.copies DESC, n.hub ASC) AS choice
  FROM near AS n
  JOIN (SELECT hub, sum(is_copy) AS copies FROM near GROUP BY hub) AS s ON s.hub = n.hub
),
crowds AS (
  SELECT
    rec_key,
    hub,
    is_copy,
    count(*) OVER (PARTITION BY hub) AS records,
    sum(CASE WHEN rec_key = hub THEN 1 ELSE 0 END) OVER (PARTITION BY hub) AS has_hub,
    row_number() OVER (PARTITION BY hub ORDER BY CASE WHEN rec_key = hub THEN 0 ELSE 1 END ASC, {{ draw }} ASC, rec_key ASC) AS position
  FROM chosen
  WHERE choice = 1
)
SELECT rec_key AS node, hub, is_copy FROM crowds WHERE records >= {{ least }} AND has_hub = 1 AND position > {{ kept }}
