{# For each word in the model's groups, the first word of each group that holds it. #}
SELECT term, list(head ORDER BY head) AS {{ name }}
FROM (
  SELECT split_part(words, ' ', 1) AS head, unnest(string_split(words, ' ')) AS term
  FROM (
    SELECT unnest(string_split(all_groups, ', ')) AS words FROM (SELECT {{ groups | literal }} AS all_groups) AS given
  ) AS listed
) AS entries
GROUP BY term
