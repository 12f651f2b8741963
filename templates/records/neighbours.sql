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
shortlist AS (
  SELECT side, code, other_side, other_code
  FROM (
    SELECT
      side, code, other_side, other_code,
      row_number() OVER (
        PARTITION BY side, code ORDER BY partial_overlap DESC, other_code ASC, other_side ASC
      ) AS position
    FROM candidates
  ) AS ranked
  WHERE position <= {{ 2 * nearest }}
),
{#
  A text with no candidate keeps one row, whose entry of -1 is dropped below. A UNION would read the texts once
  more, and some engines plan them anew for each reader.
  The slack keeps the last bit of a double from deciding the rounding.
#}
measured AS (
  SELECT
    l.term,
    l.code,
    c.other_code,
    CASE WHEN r.code IS NOT NULL THEN CAST(floor({{ scale }} * {{ overlap }} + 1e-6) AS BIGINT) END AS similarity
  FROM probes AS l
  LEFT JOIN shortlist AS c ON c.side = l.side AND c.code = l.code
  LEFT JOIN {{ counts }} AS r ON r.side = c.other_side AND r.code = c.other_code
),
entries AS (
  SELECT
    term,
    code * {{ radix }} + {{ scale }} AS own_entry,
    coalesce(other_code * {{ radix }} + similarity, -1) AS entry,
    row_number() OVER (PARTITION BY term ORDER BY similarity DESC, other_code ASC) AS position
  FROM measured
)
SELECT term, list_concat([own_entry], list_filter(others, lambda entry: entry >= 0)) AS {{ name }}
FROM (
  SELECT term, own_entry, list(entry ORDER BY position) AS others
  FROM entries
  WHERE position <= {{ nearest }}
  GROUP BY term, own_entry
) AS listed
