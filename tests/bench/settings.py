"""The directories of the benchmark, and its command-line options."""

import os
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CACHE_DIRECTORY = Path(os.environ["HOPPER_CACHE"])
DATA_DIRECTORY = CACHE_DIRECTORY / "bench"


@dataclass
class Settings:
    library: Path = ROOT / "build/hopper.so"
    baseline: Path | None = None
    row_count: int = 2_000_000
    """Of the base table. Every other input is a multiple of it."""
    round_count: int = 5


settings = Settings()
