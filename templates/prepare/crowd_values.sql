{# Each record's key, and the values that a model reads, as text that is never NULL. #}
SELECT {{ key }} AS rec_key{% for name, value in values.items() %}, coalesce(CAST({{ value }} AS VARCHAR), '') AS {{ name }}{% endfor %}

FROM {{ table }} AS t
