"""ClickHouse in this process, through the C API of chDB."""

import ctypes
from functools import cache
from io import BytesIO

import polars as pl

from settings import CACHE_DIRECTORY

LIBRARY_PATH = CACHE_DIRECTORY / "clickhouse/node_modules/@chdb/lib-linux-x64-gnu/libchdb.so"


class ClickHouse:
    def __init__(self) -> None:
        library = self.library = ctypes.CDLL(str(LIBRARY_PATH))
        library.chdb_connect.restype = ctypes.POINTER(ctypes.c_void_p)
        library.chdb_query.restype = ctypes.c_void_p
        library.chdb_result_buffer.restype = ctypes.c_void_p
        library.chdb_result_length.restype = ctypes.c_size_t
        library.chdb_result_error.restype = ctypes.c_char_p
        library.chdb_set_signal_handlers_enabled(0)
        self.connection = library.chdb_connect(1, (ctypes.c_char_p * 1)(b"clickhouse")).contents
        self.execute_sql("SET max_threads = 2")

    def execute_sql(self, sql: str, output_format: str = "CSV") -> bytes:
        library = self.library
        result = ctypes.c_void_p(
            library.chdb_query(self.connection, sql.encode(), output_format.encode())
        )
        try:
            if error := library.chdb_result_error(result):
                raise RuntimeError(error.decode())
            length = library.chdb_result_length(result)
            return ctypes.string_at(library.chdb_result_buffer(result), length)
        finally:
            library.chdb_destroy_query_result(result)

    def query_row(self, sql: str) -> list[float]:
        return [float(cell) for cell in self.execute_sql(sql).split(b",")]

    def query_frame(self, sql: str) -> pl.DataFrame:
        return pl.read_parquet(BytesIO(self.execute_sql(sql, "Parquet")))


@cache
def get_clickhouse() -> ClickHouse:
    """chDB allows one connection in a process."""
    return ClickHouse()
