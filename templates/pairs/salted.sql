{#
  One side of a join whose large blocks are cut into parts, so that workers can share them.
  A left record goes to one part, and a right record to all.
#}
(
  SELECT
    {{ side }}.*,
{% if side == "l" %}
    l.rec_key % coalesce(large.parts, 1) AS rec_part
{% else %}
    unnest(range(coalesce(large.parts, 1))) AS rec_part
{% endif %}
  FROM {{ records }} AS {{ side }}
  LEFT JOIN (
    SELECT {% for key in keys %}key_{{ loop.index }}, {% endfor %}count(*) // {{ size }} + 1 AS parts
    FROM ({{ right }}) AS r
    GROUP BY {% for key in keys %}key_{{ loop.index }}{{ ", " if not loop.last }}{% endfor %}

    HAVING count(*) >= {{ size }}
  ) AS large ON {% for key in keys %}large.key_{{ loop.index }} = {{ key }}{{ " AND " if not loop.last }}{% endfor %}

)
