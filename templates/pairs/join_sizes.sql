{# The number of pairs of each join, from the sizes of its blocks. #}
{% for blocks in joins %}
{{ "UNION ALL" if not loop.first }}
SELECT {{ loop.index0 }} AS place, sum(pairs) AS pairs FROM ({{ blocks }}) AS blocks
{% endfor %}
