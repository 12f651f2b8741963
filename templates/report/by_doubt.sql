{# Clusters and their sizes, the least sure first. Among the sure, those with links come first. #}
SELECT leader, count(*) AS size
FROM {{ placed }} AS p
GROUP BY leader
ORDER BY round(min(confidence), 6), count(*) DESC, leader
LIMIT {{ most }}
