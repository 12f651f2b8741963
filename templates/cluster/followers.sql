{#
  The followers whose fate their score against the hub settles. A copy fares as the hub would against
  itself. A near copy that is not sure, and a record that the user has named, must find its own cluster.
#}
SELECT
  f.node,
  f.hub,
  CASE WHEN s.match_weight >= {{ cut | literal }}{{ " AND f.source NOT IN (%s)" % free | join(", ") if free }} THEN 1 ELSE 0 END AS follows
FROM {{ followers }} AS f
JOIN ({{ scores }}) AS s ON s.rec_key_r = f.node
WHERE (f.is_copy = 1 OR s.match_weight >= {{ sure | literal }})
{% for pairs in stated %}
  AND f.node NOT IN (SELECT key_l FROM {{ pairs }} AS p UNION ALL SELECT key_r FROM {{ pairs }} AS p)
{% endfor %}
