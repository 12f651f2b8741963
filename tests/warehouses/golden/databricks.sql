WITH `sqlfs_inputs` AS (SELECT inline(array(struct(*))) FROM (
  SELECT
    `id` AS `rec_key`,
    0 AS `rec_source`,
    `id` AS `rec_id`,
    CASE WHEN CAST(`name` AS STRING) >= '!' AND CAST(`name` AS STRING) < '~' OR (CAST(`name` AS STRING) RLIKE '[^\u0009-\u000d \u00a0\u2000-\u200b\u202f\u3000\ufeff]') THEN `name` END AS `name`,
    CASE WHEN CAST(`Born` AS STRING) >= '!' AND CAST(`Born` AS STRING) < '~' OR (CAST(`Born` AS STRING) RLIKE '[^\u0009-\u000d \u00a0\u2000-\u200b\u202f\u3000\ufeff]') THEN `Born` END AS `born`
  FROM `crm`.`people`
)),
`sqlfs_name_rarity_counts` AS (
  WITH `sqlfs_terms` AS (SELECT inline(array(struct(*))) FROM (SELECT /*+ REBALANCE */ * FROM (
    SELECT
      `name` AS `term`,
      CAST(COUNT(*) AS BIGINT) AS `records`
    FROM (SELECT inline(array(struct(*))) FROM (
      SELECT
        CASE WHEN CAST(`name` AS STRING) >= '!' AND CAST(`name` AS STRING) < '~' OR (CAST(`name` AS STRING) RLIKE '[^\u0009-\u000d \u00a0\u2000-\u200b\u202f\u3000\ufeff]') THEN `name` END AS `name`
      FROM `crm`.`people`
    )) AS `sqlfs_keys`
    WHERE `name` IS NOT NULL
    GROUP BY `name`
  )))
  SELECT
    c.`term`,
    c.`records`,
    t.`total`
  FROM `sqlfs_terms` AS c
  CROSS JOIN (
    SELECT
      CAST(COALESCE(CAST(SUM(`records`) AS BIGINT), 0) AS BIGINT) AS `total`
    FROM `sqlfs_terms`
  ) AS t
),
`sqlfs_name_rarity` AS (SELECT inline(array(struct(*))) FROM (
  SELECT
    `term`,
    (-(transform(array(CASE WHEN CAST(`total` AS DOUBLE) = 0.0e0 THEN CAST(`records` AS DOUBLE) * CAST('Infinity' AS DOUBLE) ELSE CAST(`records` AS DOUBLE) / CAST(`total` AS DOUBLE) END), v1_ -> CASE WHEN v1_ < 0.0e0 THEN CAST('NaN' AS DOUBLE) WHEN v1_ = 0.0e0 THEN (-CAST('Infinity' AS DOUBLE)) ELSE LN(v1_) END)[0] / 0.6931471805599453e0)) AS `name_rarity`
  FROM `sqlfs_name_rarity_counts`
)),
`sqlfs_step_1` AS (SELECT inline(array(struct(*))) FROM (
  SELECT
    p.`rec_key`,
    p.`rec_source`,
    p.`rec_id`,
    p.`name`,
    p.`born`,
    `sqlfs_name_rarity`.`name_rarity`,
    CAST(transform(array(try_cast(NULLIF(regexp_extract(p.`born`, '^[\u0009-\u000d ]*(?:[0-9]{1,2})/(?:[0-9]{1,2})/([0-9]{1,4})[\u0009-\u000d ]*\\z', 1), '') AS BIGINT)), v2_ -> transform(array(try_cast(NULLIF(regexp_extract(p.`born`, '^[\u0009-\u000d ]*(?:[0-9]{1,2})/([0-9]{1,2})/(?:[0-9]{1,4})[\u0009-\u000d ]*\\z', 1), '') AS BIGINT)), v3_ -> transform(array(try_cast(NULLIF(regexp_extract(p.`born`, '^[\u0009-\u000d ]*([0-9]{1,2})/(?:[0-9]{1,2})/(?:[0-9]{1,4})[\u0009-\u000d ]*\\z', 1), '') AS BIGINT)), v4_ -> CAST(CASE WHEN v3_ >= 1 AND v3_ <= 12 AND v4_ >= 1 AND v4_ <= CASE WHEN v3_ IN (4, 6, 9, 11) THEN 30 WHEN v3_ <> 2 THEN 31 WHEN (v2_ % 4) = 0 AND ((v2_ % 100) <> 0 OR (v2_ % 400) = 0) THEN 29 ELSE 28 END THEN transform(array(v2_ + CASE WHEN v3_ <= 2 THEN 399 ELSE 400 END), v5_ -> 365 * v5_ + (v5_ DIV 4) - (v5_ DIV 100) + (v5_ DIV 400) + ((153 * ((v3_ + 9) % 12) + 2) DIV 5) + v4_ - 865566)[0] END AS BIGINT) * 86400)[0])[0])[0] AS DOUBLE) AS `born_epoch`,
    CASE WHEN p.`name` IS NOT NULL THEN aggregate(array_remove(split(p.`name`, ''), ''), CAST(0 AS BIGINT), (v6_, v7_) -> (v6_ | shiftleft(CAST(CAST(1 AS BIGINT) AS BIGINT), CAST((ascii(v7_) % 63) AS INT)))) END AS `name_letters`,
    CASE WHEN CAST(LENGTH(p.`name`) AS DOUBLE) + 1e-09 = 0.0e0 THEN 1.0e0 * CAST('Infinity' AS DOUBLE) ELSE 1.0e0 / (CAST(LENGTH(p.`name`) AS DOUBLE) + 1e-09) END AS `name_share`,
    (CASE WHEN p.`name` = '' THEN 0 ELSE ascii(p.`name`) END % 127) AS `name_initial`
  FROM `sqlfs_inputs` AS p
  LEFT JOIN `sqlfs_name_rarity`
    ON `sqlfs_name_rarity`.`term` = p.`name`
)),
`sqlfs_records` AS (SELECT inline(array(struct(*))) FROM (SELECT /*+ REBALANCE */ * FROM (
  SELECT
    `rec_key`,
    `rec_source`,
    `rec_id`,
    `name`,
    `name_rarity`,
    `born`,
    `born_epoch`,
    `name_letters`,
    `name_share`,
    `name_initial`
  FROM `sqlfs_step_1`
))),
`sqlfs_candidates` AS (
  SELECT
    l.`rec_id` AS `rec_id_l`,
    r.`rec_id` AS `rec_id_r`,
    l.`name` AS `name_l`,
    r.`name` AS `name_r`,
    l.`name_rarity` AS `name_rarity_l`,
    l.`name_letters` AS `name_letters_l`,
    r.`name_letters` AS `name_letters_r`,
    l.`name_share` AS `name_share_l`,
    r.`name_share` AS `name_share_r`,
    l.`name_initial` AS `name_initial_l`,
    r.`name_initial` AS `name_initial_r`,
    l.`born` AS `born_l`,
    r.`born` AS `born_r`,
    l.`born_epoch` AS `born_epoch_l`,
    r.`born_epoch` AS `born_epoch_r`
  FROM `sqlfs_records` AS l
  JOIN `sqlfs_records` AS r
    ON l.`name` = r.`name`
  WHERE l.`rec_key` < r.`rec_key`
    AND ((GREATEST(GREATEST(0.5849625007211563e0, 4.169925001442312e0 + COALESCE(l.`name_rarity` - 5.169925001442312e0, 0.0e0)), 0.0e0) + CASE
    WHEN l.`born` IS NULL OR r.`born` IS NULL THEN 0.0e0
    WHEN ABS(l.`born_epoch` - r.`born_epoch`) <= 86400.0e0 THEN 2.584962500721156e0
    ELSE -1.415037499278844e0
  END >= 3.4594315176372974e0) OR spark_partition_id() < 0)
  UNION ALL
  SELECT
    l.`rec_id` AS `rec_id_l`,
    r.`rec_id` AS `rec_id_r`,
    l.`name` AS `name_l`,
    r.`name` AS `name_r`,
    l.`name_rarity` AS `name_rarity_l`,
    l.`name_letters` AS `name_letters_l`,
    r.`name_letters` AS `name_letters_r`,
    l.`name_share` AS `name_share_l`,
    r.`name_share` AS `name_share_r`,
    l.`name_initial` AS `name_initial_l`,
    r.`name_initial` AS `name_initial_r`,
    l.`born` AS `born_l`,
    r.`born` AS `born_r`,
    l.`born_epoch` AS `born_epoch_l`,
    r.`born_epoch` AS `born_epoch_r`
  FROM `sqlfs_records` AS l
  JOIN `sqlfs_records` AS r
    ON l.`born` = r.`born`
  WHERE l.`rec_key` < r.`rec_key`
    AND NOT COALESCE(l.`name` = r.`name`, FALSE)
    AND ((CASE
    WHEN l.`name` IS NULL OR r.`name` IS NULL THEN 0.0e0
    WHEN l.`name` = r.`name` THEN GREATEST(0.5849625007211563e0, 4.169925001442312e0 + COALESCE(l.`name_rarity` - 5.169925001442312e0, 0.0e0))
    WHEN CAST(bit_count((l.`name_letters` & (~ r.`name_letters`))) AS DOUBLE) * l.`name_share` + CAST(bit_count((r.`name_letters` & (~ l.`name_letters`))) AS DOUBLE) * r.`name_share` <= 0.5001e0 AND (l.`name_initial` - r.`name_initial` = 0 OR CAST(bit_count((l.`name_letters` & (~ r.`name_letters`))) AS DOUBLE) * l.`name_share` + CAST(bit_count((r.`name_letters` & (~ l.`name_letters`))) AS DOUBLE) * r.`name_share` <= 0.3001e0) THEN 0.5849625007211563e0
    ELSE -2.169925001442312e0
  END + CASE
    WHEN l.`born` IS NULL OR r.`born` IS NULL THEN 0.0e0
    WHEN ABS(l.`born_epoch` - r.`born_epoch`) <= 86400.0e0 THEN 2.584962500721156e0
    ELSE -1.415037499278844e0
  END >= 3.4594315176372974e0) OR spark_partition_id() < 0)
),
`sqlfs_compared` AS (SELECT inline(array(struct(*))) FROM (
  SELECT
    `rec_id_l`,
    `rec_id_r`,
    CASE
      WHEN `name_l` IS NULL OR `name_r` IS NULL THEN 0.0e0 /* missing */
      WHEN `name_l` = `name_r` THEN 4.169925001442312e0 + COALESCE(`name_rarity_l` - 5.169925001442312e0, 0.0e0) /* l.name = r.name: m = 0.5, u = 0.0277778 */
      WHEN CASE WHEN NOT (CAST(bit_count((`name_letters_l` & (~ `name_letters_r`))) AS DOUBLE) * `name_share_l` + CAST(bit_count((`name_letters_r` & (~ `name_letters_l`))) AS DOUBLE) * `name_share_r` <= 0.5001e0 AND (`name_initial_l` - `name_initial_r` = 0 OR CAST(bit_count((`name_letters_l` & (~ `name_letters_r`))) AS DOUBLE) * `name_share_l` + CAST(bit_count((`name_letters_r` & (~ `name_letters_l`))) AS DOUBLE) * `name_share_r` <= 0.3001e0)) THEN -0.09999999999999998e0 ELSE transform(array(aggregate(sequence(1, greatest(length(`name_l`), 1)), `name_r`, (v8_s, v8_i) -> IF(locate(substr(`name_l`, v8_i, 1), v8_s, greatest(v8_i - greatest(shiftright(greatest(length(`name_l`), length(`name_r`)), 1) - 1, 0), 1)) BETWEEN 1 AND least(v8_i + greatest(shiftright(greatest(length(`name_l`), length(`name_r`)), 1) - 1, 0), length(`name_r`)), concat(overlay(v8_s, '\uffff', locate(substr(`name_l`, v8_i, 1), v8_s, greatest(v8_i - greatest(shiftright(greatest(length(`name_l`), length(`name_r`)), 1) - 1, 0), 1)), 1), substr(`name_l`, v8_i, 1)), v8_s), v8_s -> CASE WHEN `name_l` IS NULL THEN CAST(NULL AS DOUBLE) WHEN length(v8_s) = length(`name_r`) THEN 0e0 ELSE (CAST(length(v8_s) - length(`name_r`) AS DOUBLE) / CAST(length(`name_l`) AS DOUBLE) + CAST(length(v8_s) - length(`name_r`) AS DOUBLE) / CAST(length(`name_r`) AS DOUBLE) + CAST(length(v8_s) - length(`name_r`) - shiftright(size(filter(filter(split(`name_r`, ''), (v8_c, v8_k) -> substr(v8_s, v8_k + 1, 1) = '\uffff'), (v8_c, v8_k) -> v8_c <> substr(v8_s, length(`name_r`) + v8_k + 1, 1))), 1) AS DOUBLE) / CAST(length(v8_s) - length(`name_r`) AS DOUBLE) ) / 3e0 END)), v9_ -> CASE WHEN v9_ > 0.7e0 THEN v9_ + CASE WHEN SUBSTR(`name_l`, 1, 1) <> SUBSTR(`name_r`, 1, 1) THEN 0.0e0 WHEN SUBSTR(`name_l`, 1, 2) <> SUBSTR(`name_r`, 1, 2) THEN 1.0e0 WHEN SUBSTR(`name_l`, 1, 3) <> SUBSTR(`name_r`, 1, 3) THEN 2.0e0 WHEN SUBSTR(`name_l`, 1, 4) <> SUBSTR(`name_r`, 1, 4) THEN 3.0e0 ELSE 4.0e0 END * 0.1e0 * (1.0e0 - v9_) ELSE v9_ END)[0] END >= 0.9e0 THEN 0.5849625007211563e0 /* jaro_winkler_similarity(l.name, r.name) >= 0.9: m = 0.333333, u = 0.222222 */
      ELSE -2.169925001442312e0 /* anything else: m = 0.166667, u = 0.75 */
    END AS `weight_0`, /* name */
    CASE
      WHEN `born_l` IS NULL OR `born_r` IS NULL THEN 0.0e0 /* missing */
      WHEN ABS(`born_epoch_l` - `born_epoch_r`) <= 86400.0e0 THEN 2.584962500721156e0 /* abs(epoch(try_strptime(l.Born, '%d/%m/%Y')) - epoch(try_strptime(r.Born, '%d/%m/%Y'))) <= 86400: m = 0.666667, u = 0.111111 */
      ELSE -1.415037499278844e0 /* anything else: m = 0.333333, u = 0.888889 */
    END AS `weight_1` /* born */
  FROM `sqlfs_candidates`
)),
`sqlfs_summed` AS (
  SELECT
    `rec_id_l`,
    `rec_id_r`,
    -6.6293566200796095e0 + `weight_0` + `weight_1` AS `match_weight` /* prior = 0.01 */
  FROM `sqlfs_compared`
),
`sqlfs_scored` AS (
  SELECT
    `rec_id_l`,
    `rec_id_r`,
    `match_weight`
  FROM `sqlfs_summed`
  WHERE `match_weight` >= -3.1699250024423122e0
)
SELECT
  `rec_id_l` AS `id_l`,
  `rec_id_r` AS `id_r`,
  `match_weight`,
  CASE WHEN 1.0e0 + POWER(2.0e0, (-LEAST(GREATEST(`match_weight`, -1000.0e0), 1000.0e0))) = 0.0e0 THEN 1.0e0 * CAST('Infinity' AS DOUBLE) ELSE 1.0e0 / (1.0e0 + POWER(2.0e0, (-LEAST(GREATEST(`match_weight`, -1000.0e0), 1000.0e0)))) END AS `match_probability`
FROM `sqlfs_scored`
