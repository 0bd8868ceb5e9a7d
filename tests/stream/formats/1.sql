-- How 1.db was made. The database stays as it is, so that each release is tested against it.
PRAGMA page_size = 512;

CREATE VIRTUAL TABLE numbers
USING hopping_stream(10, 5, lateness=2, rejects=keep, stats=count:sum);
INSERT INTO numbers(time, value, key) VALUES (-1, 0.5, 'gone'), (3, 1, 'a'), (6, 2, 'a');
INSERT INTO numbers(time, value, key) VALUES (7.25, NULL, -7), (9, 8, 2.5), (8, 16, x'00ff');
INSERT INTO numbers(time, value, key) VALUES (11, 32, NULL);
INSERT INTO numbers(time, value, key) VALUES (-9, 64, 'a');

CREATE VIRTUAL TABLE days USING tumbling_stream(1 day, 'timezone=Europe/Berlin');
INSERT INTO days(time, value)
VALUES ('2024-03-30T12:00Z', 1), ('2024-03-30T23:00Z', 2), ('2024-03-31T21:59:59.5Z', 4);

CREATE TABLE sales(dealer, amount);
INSERT INTO sales VALUES (1, 1);
CREATE VIRTUAL TABLE report USING window_partition(sales, dealer, 'amount,sum');
