{# The sampled values without their placeholders. #}
SELECT rec_key, column_index, value
FROM {{ cells }}
WHERE TRUE
{% for column_index, values in placeholders.items() if values %}
  AND NOT (column_index = {{ column_index }} AND value IN ({{ values | map("literal") | join(", ") }}))
{% endfor %}
