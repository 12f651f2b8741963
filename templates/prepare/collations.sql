{# For each text column, whether its collation takes another spelling of a letter for the same. #}
SELECT
{% for name in names %}
  coalesce({{ name | quote }}, 'a') = 'A' OR coalesce({{ name | quote }}, 'a') = 'á'{{ "," if not loop.last }}
{% endfor %}
FROM (SELECT 1 AS sqlfs_one) AS one
LEFT JOIN (SELECT {{ names | map("quote") | join(", ") }} FROM {{ table }} AS t WHERE FALSE) AS nothing ON TRUE
