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
      coalesce(c.records, 1) AS records,
      {{ hash }} * {{ radix }}
        + CAST(floor(100 * power(ln(1 + CAST(n.total AS DOUBLE) / coalesce(c.records, 1)), 2) + 0.5) AS BIGINT) AS code
    FROM (
      SELECT term, unnest(list_distinct({{ split }})) AS token
      FROM (SELECT DISTINCT {{ key }} AS term FROM {{ records }} WHERE {{ key }} IS NOT NULL) AS texts
    ) AS t
    LEFT JOIN {{ counts }} AS c ON c.token = t.token
    CROSS JOIN (SELECT coalesce(max(total), 1) AS total FROM {{ counts }}) AS n
{% if rarest or max_count %}
    WHERE c.records >= 2{{ " AND c.records <= %d" % max_count if max_count }}
{% endif %}
  ) AS coded
) AS ranked
{% if rarest %}
WHERE place <= {{ rarest }}
{% endif %}
GROUP BY term
