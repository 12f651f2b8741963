{# Scored pairs with their levels. Whole thousandths of a bit are the same on every engine. #}
SELECT
  rec_key_l, rec_key_r, rec_source_l, rec_source_r,
  CAST(floor(1000 * match_weight + 0.5) AS BIGINT) AS millibits{% for n in range(comparisons) %}, level_{{ n }}{% endfor %}

FROM ({{ scores }}) AS scored
