{# How many records hold each value, and how many hold any. #}
WITH sqlfs_terms AS (
  SELECT {{ key }} AS term, count(*) AS records FROM {{ records }} WHERE {{ key }} IS NOT NULL GROUP BY {{ key }}
)
SELECT c.term, c.records, t.total
FROM sqlfs_terms AS c
CROSS JOIN (SELECT CAST(coalesce(sum(records), 0) AS BIGINT) AS total FROM sqlfs_terms) AS t
