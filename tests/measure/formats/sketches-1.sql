-- How sketches-1.db was made. The database stays as it is, so that each release is tested against it.
PRAGMA page_size = 512;

CREATE VIEW samples(name, x, any_value) AS
WITH RECURSIVE
  sizes(name, row_count) AS (VALUES ('small', 100), ('medium', 1000), ('large', 20000)),
  numbers(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM numbers WHERE i < 20000),
  powers(i, x) AS (SELECT 0, 1.0 / (1 << 62) UNION ALL SELECT i + 1, x * 1.015625 FROM powers
                   WHERE i < 19999)
SELECT name, (i - 30) * (i - 30) * (i - 30) / 8.0,
       CASE i % 4 WHEN 0 THEN -i WHEN 1 THEN i / 2.0 WHEN 2 THEN 'é' || i ELSE CAST(i AS BLOB) END
FROM sizes JOIN numbers ON i <= row_count
UNION ALL
SELECT 'coarse', x * sign, NULL FROM powers, (SELECT 1 AS sign UNION ALL SELECT -1);

CREATE TABLE sketches AS
SELECT name, percentile_sketch(x) AS percentiles, distinct_sketch(any_value) AS distinct_values
FROM samples GROUP BY name;
