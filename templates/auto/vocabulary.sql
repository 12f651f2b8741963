{#
  How many uses of words two columns have in common, and how many of the first's are of words that the
  second has. A column beside itself gives its own total.
#}
WITH words AS (
  SELECT column_index, word, count(*) AS uses
  FROM (
    SELECT column_index, unnest(regexp_extract_all(left(value, 200), '[\p{L}\p{M}\p{N}]+')) AS word
    FROM {{ cells }}
    WHERE column_index IN ({{ indexes | join(", ") }})
  ) AS split
  GROUP BY column_index, word
)
SELECT a.column_index, b.column_index, sum(CAST(floor(1000 * sqrt(a.uses * b.uses)) AS BIGINT)), sum(a.uses)
FROM words AS a
JOIN words AS b ON b.word = a.word
GROUP BY a.column_index, b.column_index
