{# Each input's records that share a cluster with a record of another input. #}
SELECT rec_source, count(*)
FROM {{ placed }} AS p
WHERE leader IN (SELECT leader FROM {{ placed }} AS c GROUP BY leader HAVING min(rec_source) < max(rec_source))
GROUP BY rec_source
