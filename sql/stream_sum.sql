-- Fluent Bit's example: the sum over 4 seconds, advancing by 2, as the events arrive.
-- from=0 omits the partial first window, from -2 to 2, whose sum is 4.
--   sqlite3 < sql/stream_sum.sql
.load build/hopper
.mode markdown

CREATE VIRTUAL TABLE random_num USING hopping_stream(4 SECOND, ADVANCE BY 2 SECOND, from=0);
INSERT INTO random_num(time, value) VALUES (0, 2), (1, 2), (2, 2), (3, 2), (4, 2), (5, 2), (6, 2);

SELECT window_start, window_end, sum FROM random_num_windows;
