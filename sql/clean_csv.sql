-- From a spreadsheet's file, with local times and decimal commas, to a typed table in UTC.
--   sqlite3 < sql/clean_csv.sql
.load build/hopper
.mode markdown

CREATE TABLE raw(time, sensor, value);
.mode csv
.separator ";"
.import --skip 1 sql/data/spreadsheet.csv raw
.mode markdown

CREATE TABLE readings(ts INTEGER, sensor TEXT, value REAL);
INSERT INTO readings
SELECT epoch(time, 'input_timezone=Europe/Berlin'), lower(trim(sensor)), to_number(value, ',')
FROM raw WHERE epoch(time) NOT NULL;

SELECT local_time(ts, 'UTC') AS utc, sensor, value FROM readings;

-- Look at what became NULL before you drop the raw table.
SELECT value AS unread FROM raw WHERE to_number(value, ',') IS NULL AND value <> '';
