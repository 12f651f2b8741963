{# Followers join their hub's cluster. A linkage joins no records of one input unless they have a partner. #}
WITH hubs AS (
  SELECT h.hub, coalesce(m.leader, h.hub) AS leader
  FROM (SELECT DISTINCT hub FROM {{ followers }} AS f WHERE follows = 1) AS h
  LEFT JOIN {{ members }} AS m ON m.node = h.hub
{% if is_linkage %}
  WHERE m.leader IN (SELECT leader FROM {{ members }} AS m WHERE node <> leader)
{% endif %}
)
SELECT node, leader FROM {{ members }} AS m
UNION
SELECT hub, leader FROM hubs
UNION
SELECT f.node, h.leader FROM {{ followers }} AS f JOIN hubs AS h ON h.hub = f.hub WHERE f.follows = 1
