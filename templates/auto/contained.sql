{# How often one column's value is part of another's, in the same record. #}
SELECT
  part.column_index,
  whole.column_index,
  count(*),
  sum(CASE WHEN contains(whole.value, part.value) THEN 1 ELSE 0 END)
FROM {{ cells }} AS part
JOIN {{ cells }} AS whole ON whole.rec_key = part.rec_key AND whole.column_index <> part.column_index
WHERE part.column_index IN ({{ indexes | join(", ") }}) AND whole.column_index IN ({{ indexes | join(", ") }})
GROUP BY part.column_index, whole.column_index
