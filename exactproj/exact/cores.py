"""Work on long arrays is shared among threads, since NumPy and polars release the interpreter's lock."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor


def on_all_cores[Item, Made](job: Callable[[Item], Made], items: Sequence[Item]) -> list[Made]:
    if (workers := min(len(items), os.process_cpu_count() or 1)) < 2:
        return list(map(job, items))
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(job, items))
