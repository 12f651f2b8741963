{# Each distinct text's tokens. A token is 46 bits of its hash above 16 bits of weight: 100 * idf^2. #}
SELECT term, list(code ORDER BY code) AS {{ name }}
FROM (
  SELECT
    term,
    code{{ "," if rarest }}
{% if rarest %}
    row_number() OVER (PARTITION BY term ORDER BY records ASC, code ASC) AS place
{% endif %}
  FROM (
    SELECT
      t.term,
      t.records,
      {{ hash }} * {{ radix }}
        + CAST(floor(100 * power(ln(1 + CAST(t.total AS DOUBLE) / t.records), 2) + 0.5) AS BIGINT) AS code
    FROM (
{% if counts %}
      SELECT s.term, s.token, coalesce(c.records, 1) AS records, n.total
      FROM (
        SELECT term, unnest(list_distinct({{ split }})) AS token
        FROM (SELECT DISTINCT {{ key }} AS term FROM {{ records }} WHERE {{ key }} IS NOT NULL) AS texts
      ) AS s
      LEFT JOIN {{ counts }} AS c ON c.token = s.token
      CROSS JOIN (SELECT coalesce(max(total), 1) AS total FROM {{ counts }}) AS n
{% else %}
      {# With no table of counts, windows make them in one reading of the records. #}
      SELECT term, token, sum(copies) OVER (PARTITION BY token) AS records, total
      FROM (
        SELECT term, copies, total, unnest(list_distinct({{ split }})) AS token
        FROM (
          SELECT term, copies, sum(copies) OVER () AS total
          FROM (SELECT {{ key }} AS term, count(*) AS copies FROM {{ records }} WHERE {{ key }} IS NOT NULL GROUP BY {{ key }}) AS texts
        ) AS totalled
      ) AS s
{% endif %}
    ) AS t
{% if rarest or max_count %}
    WHERE t.records >= 2{{ " AND t.records <= %d" % max_count if max_count }}
{% endif %}
  ) AS coded
) AS ranked
{% if rarest %}
WHERE place <= {{ rarest }}
{% endif %}
GROUP BY term
