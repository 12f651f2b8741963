{#
  Every row in its own order, with its best records of the reference. Equally sure records, as copies in
  the reference are, share their probability, and the first of them is still the row's match.
#}
WITH sqlfs_contested AS (
  SELECT key_l, key_r, match_weight, weight, {{ probability }} AS probability FROM {{ edges }} AS e
),
sqlfs_options AS (
{% if everything %}
  {# A pair that the competition dropped has at most what its row's other pairs leave. #}
  SELECT
    s.key_l,
    s.key_r,
    s.weight AS match_weight,
    coalesce(c.probability, s.probability * greatest(1 - coalesce(t.taken, 0), 0)) AS probability
  FROM (
    SELECT key_l, key_r, weight, {{ probability }} AS probability
    FROM (SELECT rec_key_l AS key_l, rec_key_r AS key_r, match_weight AS weight FROM ({{ everything }}) AS scored) AS named
  ) AS s
  LEFT JOIN sqlfs_contested AS c ON c.key_l = s.key_l AND c.key_r = s.key_r
  LEFT JOIN (SELECT key_l, sum(probability) AS taken FROM sqlfs_contested GROUP BY key_l) AS t ON t.key_l = s.key_l
{% else %}
  SELECT key_l, key_r, match_weight, probability
  FROM sqlfs_contested
  WHERE weight >= {{ cut | literal }} OR match_weight >= {{ sure | literal }}
{% endif %}
),
sqlfs_ranked AS (
  SELECT
    key_l,
    key_r,
    probability,
    row_number() OVER (
      PARTITION BY key_l ORDER BY round(probability, 9) DESC, round(match_weight, 6) DESC, key_r ASC
    ) AS position
  FROM sqlfs_options
)
SELECT
{% for name in own %}
  l.{{ name }},
{% endfor %}
  b.probability AS {{ probability_name }}{% for shown, name in theirs.items() %},
  r.{{ name }} AS {{ shown }}{% endfor %}

FROM (
  SELECT {{ rows.key_sql }} AS sqlfs_key, t.*
  FROM (SELECT row_number() OVER () AS sqlfs_position, t.* FROM {{ rows.table }} AS t) AS t
) AS l
LEFT JOIN (SELECT * FROM sqlfs_ranked WHERE position <= {{ top }}) AS b ON b.key_l = l.sqlfs_key
LEFT JOIN (SELECT {{ reference.key_sql }} AS sqlfs_key, t.* FROM {{ reference.table }} AS t) AS r ON r.sqlfs_key = b.key_r
ORDER BY l.sqlfs_position ASC, b.position ASC
