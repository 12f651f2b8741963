{# The groups that have no conflict and, in place of the others, only what must-link pairs bind. #}
SELECT node, leader FROM {{ members }} AS m WHERE NOT EXISTS (SELECT 1 FROM {{ torn }} AS t WHERE t.leader = m.leader)
{% if bound %}
UNION ALL
SELECT b.node, b.leader
FROM {{ bound }} AS b
JOIN {{ members }} AS m ON m.node = b.node
WHERE EXISTS (SELECT 1 FROM {{ torn }} AS t WHERE t.leader = m.leader)
{% endif %}
