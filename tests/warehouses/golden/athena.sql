WITH "sqlfs_inputs" AS (
  SELECT
    "id" AS "rec_key",
    0 AS "rec_source",
    "id" AS "rec_id",
    CASE WHEN CAST("name" AS VARCHAR) >= '!' AND CAST("name" AS VARCHAR) < '~' OR regexp_like(CAST("name" AS VARCHAR), U&'[^\+000009-\+00000D \+0000A0\+002000-\+00200B\+00202F\+003000\+00FEFF]') THEN "name" END AS "name",
    CASE WHEN CAST("Born" AS VARCHAR) >= '!' AND CAST("Born" AS VARCHAR) < '~' OR regexp_like(CAST("Born" AS VARCHAR), U&'[^\+000009-\+00000D \+0000A0\+002000-\+00200B\+00202F\+003000\+00FEFF]') THEN "Born" END AS "born"
  FROM "crm"."people"
),
"sqlfs_name_rarity_counts" AS (
  WITH "sqlfs_terms" AS (
    SELECT
      "name" AS "term",
      COUNT(*) AS "records"
    FROM (
      SELECT
        CASE WHEN CAST("name" AS VARCHAR) >= '!' AND CAST("name" AS VARCHAR) < '~' OR regexp_like(CAST("name" AS VARCHAR), U&'[^\+000009-\+00000D \+0000A0\+002000-\+00200B\+00202F\+003000\+00FEFF]') THEN "name" END AS "name"
      FROM "crm"."people"
    ) AS "sqlfs_keys"
    WHERE "name" IS NOT NULL
    GROUP BY "name"
  )
  SELECT
    c."term",
    c."records",
    t."total"
  FROM "sqlfs_terms" AS c
  CROSS JOIN (
    SELECT
      COALESCE(SUM("records"), 0) AS "total"
    FROM "sqlfs_terms"
  ) AS t
),
"sqlfs_name_rarity" AS (
  SELECT
    "term",
    (-LOG2(CAST("records" AS DOUBLE) / CAST("total" AS DOUBLE))) AS "name_rarity"
  FROM "sqlfs_name_rarity_counts"
),
"sqlfs_step_1" AS (
  SELECT
    p."rec_key",
    p."rec_source",
    p."rec_id",
    p."name",
    p."born",
    "sqlfs_name_rarity"."name_rarity",
    CAST(transform(ARRAY[CAST(NULLIF(regexp_extract(p."born", U&'^[\+000009-\+00000D ]*(?:[0-9]{1,2})/(?:[0-9]{1,2})/([0-9]{1,4})[\+000009-\+00000D ]*\\z', 1), '') AS BIGINT)], v1_ -> transform(ARRAY[CAST(NULLIF(regexp_extract(p."born", U&'^[\+000009-\+00000D ]*(?:[0-9]{1,2})/([0-9]{1,2})/(?:[0-9]{1,4})[\+000009-\+00000D ]*\\z', 1), '') AS BIGINT)], v2_ -> transform(ARRAY[CAST(NULLIF(regexp_extract(p."born", U&'^[\+000009-\+00000D ]*([0-9]{1,2})/(?:[0-9]{1,2})/(?:[0-9]{1,4})[\+000009-\+00000D ]*\\z', 1), '') AS BIGINT)], v3_ -> CAST(CASE WHEN v2_ >= 1 AND v2_ <= 12 AND v3_ >= 1 AND v3_ <= CASE WHEN v2_ IN (4, 6, 9, 11) THEN 30 WHEN v2_ <> 2 THEN 31 WHEN (v1_ % 4) = 0 AND ((v1_ % 100) <> 0 OR (v1_ % 400) = 0) THEN 29 ELSE 28 END THEN transform(ARRAY[v1_ + CASE WHEN v2_ <= 2 THEN 399 ELSE 400 END], v4_ -> 365 * v4_ + (v4_ / 4) - (v4_ / 100) + (v4_ / 400) + ((153 * ((v2_ + 9) % 12) + 2) / 5) + v3_ - 865566)[1] END AS BIGINT) * 86400)[1])[1])[1] AS DOUBLE) AS "born_epoch",
    CASE WHEN p."name" IS NOT NULL THEN reduce(regexp_extract_all(p."name", '[\s\S]'), CAST(0 AS BIGINT), (v5_, v6_) -> bitwise_or(v5_, bitwise_left_shift(CAST(CAST(1 AS BIGINT) AS BIGINT), CAST((codepoint(CAST(substr(v6_, 1, 1) AS VARCHAR(1))) % 63) AS INTEGER))), v7_ -> v7_) END AS "name_letters",
    1.0e0 / (CAST(LENGTH(p."name") AS DOUBLE) + 1e-09) AS "name_share",
    (CASE WHEN p."name" = '' THEN 0 ELSE codepoint(CAST(substr(p."name", 1, 1) AS VARCHAR(1))) END % 127) AS "name_initial"
  FROM "sqlfs_inputs" AS p
  LEFT JOIN "sqlfs_name_rarity"
    ON "sqlfs_name_rarity"."term" = p."name"
),
"sqlfs_records" AS (
  SELECT
    "rec_key",
    "rec_source",
    "rec_id",
    "name",
    "name_rarity",
    "born",
    "born_epoch",
    "name_letters",
    "name_share",
    "name_initial"
  FROM "sqlfs_step_1"
),
"sqlfs_candidates" AS (
  SELECT
    l."rec_id" AS "rec_id_l",
    r."rec_id" AS "rec_id_r",
    l."name" AS "name_l",
    r."name" AS "name_r",
    l."name_rarity" AS "name_rarity_l",
    l."name_letters" AS "name_letters_l",
    r."name_letters" AS "name_letters_r",
    l."name_share" AS "name_share_l",
    r."name_share" AS "name_share_r",
    l."name_initial" AS "name_initial_l",
    r."name_initial" AS "name_initial_r",
    l."born" AS "born_l",
    r."born" AS "born_r",
    l."born_epoch" AS "born_epoch_l",
    r."born_epoch" AS "born_epoch_r"
  FROM "sqlfs_records" AS l
  JOIN "sqlfs_records" AS r
    ON l."name" = r."name"
  WHERE l."rec_key" < r."rec_key"
    AND NOT (transform(ARRAY[CASE WHEN NOT (4.169925001442312e0 + COALESCE(l."name_rarity" - 5.169925001442312e0, 0.0e0) <= 0.5849625007211563e0) OR 0.5849625007211563e0 IS NULL THEN 4.169925001442312e0 + COALESCE(l."name_rarity" - 5.169925001442312e0, 0.0e0) ELSE 0.5849625007211563e0 END], v8_ -> CASE WHEN v8_ < 0.0e0 OR v8_ IS NULL THEN 0.0e0 ELSE v8_ END)[1] + CASE
    WHEN l."born" IS NULL OR r."born" IS NULL THEN 0.0e0
    WHEN ABS(l."born_epoch" - r."born_epoch") <= 86400.0e0 THEN 2.584962500721156e0
    ELSE -1.415037499278844e0
  END < 3.4594315176372974e0)
  UNION ALL
  SELECT
    l."rec_id" AS "rec_id_l",
    r."rec_id" AS "rec_id_r",
    l."name" AS "name_l",
    r."name" AS "name_r",
    l."name_rarity" AS "name_rarity_l",
    l."name_letters" AS "name_letters_l",
    r."name_letters" AS "name_letters_r",
    l."name_share" AS "name_share_l",
    r."name_share" AS "name_share_r",
    l."name_initial" AS "name_initial_l",
    r."name_initial" AS "name_initial_r",
    l."born" AS "born_l",
    r."born" AS "born_r",
    l."born_epoch" AS "born_epoch_l",
    r."born_epoch" AS "born_epoch_r"
  FROM "sqlfs_records" AS l
  JOIN "sqlfs_records" AS r
    ON l."born" = r."born"
  WHERE l."rec_key" < r."rec_key"
    AND NOT COALESCE(l."name" = r."name", FALSE)
    AND NOT (CASE
    WHEN l."name" IS NULL OR r."name" IS NULL THEN 0.0e0
    WHEN l."name" = r."name" THEN CASE WHEN NOT (4.169925001442312e0 + COALESCE(l."name_rarity" - 5.169925001442312e0, 0.0e0) <= 0.5849625007211563e0) OR 0.5849625007211563e0 IS NULL THEN 4.169925001442312e0 + COALESCE(l."name_rarity" - 5.169925001442312e0, 0.0e0) ELSE 0.5849625007211563e0 END
    WHEN CAST(bit_count(bitwise_and(l."name_letters", bitwise_not(r."name_letters")), 64) AS DOUBLE) * l."name_share" + CAST(bit_count(bitwise_and(r."name_letters", bitwise_not(l."name_letters")), 64) AS DOUBLE) * r."name_share" <= 0.5001e0 AND (l."name_initial" - r."name_initial" = 0 OR CAST(bit_count(bitwise_and(l."name_letters", bitwise_not(r."name_letters")), 64) AS DOUBLE) * l."name_share" + CAST(bit_count(bitwise_and(r."name_letters", bitwise_not(l."name_letters")), 64) AS DOUBLE) * r."name_share" <= 0.3001e0) THEN 0.5849625007211563e0
    ELSE -2.169925001442312e0
  END + CASE
    WHEN l."born" IS NULL OR r."born" IS NULL THEN 0.0e0
    WHEN ABS(l."born_epoch" - r."born_epoch") <= 86400.0e0 THEN 2.584962500721156e0
    ELSE -1.415037499278844e0
  END < 3.4594315176372974e0)
),
"sqlfs_compared" AS (
  SELECT
    "rec_id_l",
    "rec_id_r",
    CASE
      WHEN "name_l" IS NULL OR "name_r" IS NULL THEN 0.0e0 /* missing */
      WHEN "name_l" = "name_r" THEN 4.169925001442312e0 + COALESCE("name_rarity_l" - 5.169925001442312e0, 0.0e0) /* l.name = r.name: m = 0.5, u = 0.0277778 */
      WHEN NOT (CASE WHEN NOT (CAST(bit_count(bitwise_and("name_letters_l", bitwise_not("name_letters_r")), 64) AS DOUBLE) * "name_share_l" + CAST(bit_count(bitwise_and("name_letters_r", bitwise_not("name_letters_l")), 64) AS DOUBLE) * "name_share_r" <= 0.5001e0 AND ("name_initial_l" - "name_initial_r" = 0 OR CAST(bit_count(bitwise_and("name_letters_l", bitwise_not("name_letters_r")), 64) AS DOUBLE) * "name_share_l" + CAST(bit_count(bitwise_and("name_letters_r", bitwise_not("name_letters_l")), 64) AS DOUBLE) * "name_share_r" <= 0.3001e0)) THEN -0.09999999999999998e0 ELSE transform(ARRAY[CASE WHEN "name_l" IS NOT NULL AND "name_r" IS NOT NULL THEN transform(ARRAY[CAST("name_l" AS VARCHAR)], v9_ -> transform(ARRAY[CAST("name_r" AS VARCHAR)], v10_ -> transform(ARRAY[LENGTH(v10_)], v11_ -> transform(ARRAY[CASE WHEN 0 > (CASE WHEN v11_ > LENGTH(v9_) OR LENGTH(v9_) IS NULL THEN v11_ ELSE LENGTH(v9_) END / 2) - 1 OR ((CASE WHEN v11_ > LENGTH(v9_) OR LENGTH(v9_) IS NULL THEN v11_ ELSE LENGTH(v9_) END / 2) - 1) IS NULL THEN 0 ELSE (CASE WHEN v11_ > LENGTH(v9_) OR LENGTH(v9_) IS NULL THEN v11_ ELSE LENGTH(v9_) END / 2) - 1 END], v12_ -> transform(ARRAY[reduce(CASE WHEN 1 < (LENGTH(v9_) + 1) THEN sequence(1, (LENGTH(v9_) + 1) - 1) WHEN 1 >= (LENGTH(v9_) + 1) THEN ARRAY[] END, v10_, (v13_, v14_) -> transform(ARRAY[transform(ARRAY[STRPOS(SUBSTR(v13_, CASE WHEN 1 > v14_ - v12_ OR (v14_ - v12_) IS NULL THEN 1 ELSE v14_ - v12_ END), SUBSTR(v9_, v14_, 1))], v15_ -> CASE WHEN v15_ > 0 THEN v15_ + CASE WHEN 1 > v14_ - v12_ OR (v14_ - v12_) IS NULL THEN 1 ELSE v14_ - v12_ END - 1 ELSE 0 END)[1]], v16_ -> CASE WHEN v16_ > 0 AND v16_ <= v11_ AND v16_ <= v14_ + v12_ THEN ((SUBSTR(v13_, 1, v16_ - 1) || U&'\+00FFFF') || SUBSTR(v13_, v16_ + 1)) || SUBSTR(v9_, v14_, 1) ELSE v13_ END)[1], v17_ -> v17_)], v18_ -> transform(ARRAY[LENGTH(v18_) - v11_], v19_ -> CASE WHEN v19_ = 0 THEN 0.0e0 ELSE (CAST(v19_ AS DOUBLE) / CAST(LENGTH(v9_) AS DOUBLE) + CAST(v19_ AS DOUBLE) / CAST(v11_ AS DOUBLE) + CAST(v19_ - (transform(ARRAY[filter(CASE WHEN 1 < (v11_ + 1) THEN sequence(1, (v11_ + 1) - 1) WHEN 1 >= (v11_ + 1) THEN ARRAY[] END, v20_ -> SUBSTR(v18_, v20_, 1) = U&'\+00FFFF')], v21_ -> cardinality(filter(CASE WHEN 1 < (v19_ + 1) THEN sequence(1, (v19_ + 1) - 1) WHEN 1 >= (v19_ + 1) THEN ARRAY[] END, v22_ -> SUBSTR(v10_, element_at(v21_, v22_), 1) <> SUBSTR(v18_, v11_ + v22_, 1))))[1] / 2) AS DOUBLE) / CAST(v19_ AS DOUBLE)) / 3.0e0 END)[1])[1])[1])[1])[1])[1] END], v23_ -> CASE WHEN v23_ > 0.7e0 THEN v23_ + CASE WHEN SUBSTR("name_l", 1, 1) <> SUBSTR("name_r", 1, 1) THEN 0.0e0 WHEN SUBSTR("name_l", 1, 2) <> SUBSTR("name_r", 1, 2) THEN 1.0e0 WHEN SUBSTR("name_l", 1, 3) <> SUBSTR("name_r", 1, 3) THEN 2.0e0 WHEN SUBSTR("name_l", 1, 4) <> SUBSTR("name_r", 1, 4) THEN 3.0e0 ELSE 4.0e0 END * 0.1e0 * (1.0e0 - v23_) ELSE v23_ END)[1] END < 0.9e0) THEN 0.5849625007211563e0 /* jaro_winkler_similarity(l.name, r.name) >= 0.9: m = 0.333333, u = 0.222222 */
      ELSE -2.169925001442312e0 /* anything else: m = 0.166667, u = 0.75 */
    END AS "weight_0", /* name */
    CASE
      WHEN "born_l" IS NULL OR "born_r" IS NULL THEN 0.0e0 /* missing */
      WHEN ABS("born_epoch_l" - "born_epoch_r") <= 86400.0e0 THEN 2.584962500721156e0 /* abs(epoch(try_strptime(l.Born, '%d/%m/%Y')) - epoch(try_strptime(r.Born, '%d/%m/%Y'))) <= 86400: m = 0.666667, u = 0.111111 */
      ELSE -1.415037499278844e0 /* anything else: m = 0.333333, u = 0.888889 */
    END AS "weight_1" /* born */
  FROM "sqlfs_candidates"
),
"sqlfs_summed" AS (
  SELECT
    "rec_id_l",
    "rec_id_r",
    -6.6293566200796095e0 + "weight_0" + "weight_1" AS "match_weight" /* prior = 0.01 */
  FROM "sqlfs_compared"
),
"sqlfs_scored" AS (
  SELECT
    "rec_id_l",
    "rec_id_r",
    "match_weight"
  FROM "sqlfs_summed"
  WHERE NOT ("match_weight" < -3.1699250024423122e0)
)
SELECT
  "rec_id_l" AS "id_l",
  "rec_id_r" AS "id_r",
  "match_weight",
  1.0e0 / (1.0e0 + POWER(2.0e0, (-transform(ARRAY[CASE WHEN "match_weight" < -1000.0e0 OR "match_weight" IS NULL THEN -1000.0e0 ELSE "match_weight" END], v24_ -> CASE WHEN NOT (v24_ <= 1000.0e0) OR v24_ IS NULL THEN 1000.0e0 ELSE v24_ END)[1]))) AS "match_probability"
FROM "sqlfs_scored"
