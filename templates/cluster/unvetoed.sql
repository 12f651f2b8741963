{# The edges whose two records no `never` rule parts. #}
SELECT e.*
FROM {{ edges }} AS e
JOIN {{ vetoes.records }} AS l ON l.rec_key = e.key_l
JOIN {{ vetoes.records }} AS r ON r.rec_key = e.key_r
WHERE NOT coalesce({{ vetoes.condition }}, FALSE)
