{#
  How many uses of words two columns have in common, and how many of the first's are of words that the
  second has. A column beside itself gives its own total.
#}
WITH words AS (
  SELECT place, word, count(*) AS uses
  FROM (
    SELECT place, unnest(regexp_extract_all(left(value, 200), '[\p{L}\p{M}\p{N}]+')) AS word
    FROM {{ cells }}
    WHERE place IN ({{ places | join(", ") }})
  ) AS split
  GROUP BY place, word
)
SELECT a.place, b.place, sum(CAST(floor(1000 * sqrt(a.uses * b.uses)) AS BIGINT)), sum(a.uses)
FROM words AS a
JOIN words AS b ON b.word = a.word
GROUP BY a.place, b.place
