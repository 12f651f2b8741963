{#
  Each text's own code, then those of its nearest texts, best first. An entry is 46 bits of a text's hash
  above its similarity in thousandths.

  A text searches by its rarest keys, until they have brought `reach` candidates. Those that share the most
  with it, twice as many as are wanted, are then measured on all their tokens. `side` is a text's input in
  a linkage, and `counts` holds all the texts that can be found.
#}
WITH probes AS (
{% include "records/texts.sql" %}

),
postings AS (
  SELECT side, code, mass, unnest(search_keys) AS search_key
  FROM (SELECT side, code, search_keys, {{ mass }} AS mass FROM {{ counts }} AS t) AS weighed
),
key_counts AS (
  SELECT search_key, side, count(*) AS texts FROM postings GROUP BY search_key, side
),
key_costs AS (
  SELECT p.side, p.code, p.search_key, sum(k.texts) AS texts
  FROM (SELECT side, code, unnest(search_keys) AS search_key FROM probes) AS p
  JOIN key_counts AS k ON k.search_key = p.search_key
  WHERE k.texts <= {{ reach }}{{ " AND k.side <> p.side" if across }}
  GROUP BY p.side, p.code, p.search_key
),
searches AS (
  SELECT side, code, search_key
  FROM (
    SELECT
      side,
      code,
      search_key,
      sum(texts) OVER (
        PARTITION BY side, code ORDER BY texts ASC, search_key ASC ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW
      ) AS candidates_so_far
    FROM key_costs
  ) AS running
  WHERE candidates_so_far <= {{ reach }}
),
candidates AS (
  SELECT
    s.side,
    s.code,
    p.side AS other_side,
    p.code AS other_code,
    CAST(sum(s.search_key % {{ radix }}) AS DOUBLE) / power(max(p.mass), 0.5) AS partial_overlap
  FROM searches AS s
  JOIN postings AS p ON p.search_key = s.search_key
  WHERE {{ "p.side <> s.side" if across else "p.code <> s.code" }}
  GROUP BY s.side, s.code, p.side, p.code
),
{# The slack keeps the last bit of a double from deciding the rounding. #}
measured AS (
  SELECT c.side, c.code, c.other_code, CAST(floor({{ scale }} * {{ overlap }} + 1e-6) AS BIGINT) AS similarity
  FROM (
    SELECT
      side, code, other_side, other_code,
      row_number() OVER (PARTITION BY side, code ORDER BY partial_overlap DESC, other_code ASC, other_side ASC) AS position
    FROM candidates
  ) AS c
  JOIN probes AS l ON l.side = c.side AND l.code = c.code
  JOIN {{ counts }} AS r ON r.side = c.other_side AND r.code = c.other_code
  WHERE c.position <= {{ 2 * nearest }}
),
entries AS (
  SELECT side, code, code * {{ radix }} + {{ scale }} AS entry, 0 AS position FROM probes
  UNION ALL
  SELECT
    side,
    code,
    other_code * {{ radix }} + similarity,
    row_number() OVER (PARTITION BY side, code ORDER BY similarity DESC, other_code ASC)
  FROM measured
)
SELECT p.term, list(e.entry ORDER BY e.position) AS {{ name }}
FROM entries AS e
JOIN probes AS p ON p.side = e.side AND p.code = e.code
WHERE e.position <= {{ nearest }}
GROUP BY p.term
