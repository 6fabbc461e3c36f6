"""Prints exactproj's time over each peer's, as a Markdown table.

python benchmarks/run.py [WORD ...]     only the rows that contain one of the words
"""

import sys

import matrices
import tables
import timing


def main(words):
    print("| Work | Peer | exactproj | Peer | Ratio | Target |\n|---|---|--:|--:|--:|---|")
    for race in matrices.RACES + tables.RACES:
        if not words or any(word in race.work for word in words):
            ours, theirs = timing.run(race)
            ratio, capped = ours / theirs, theirs >= timing.CAP
            target = "" if race.limit is None else f"{race.limit}" + ", missed" * (ratio > race.limit)
            times = f"{duration(ours)} | {'> ' * capped}{duration(theirs)}"
            print(f"| {race.work} | {race.peer} | {times} | {'< ' * capped}{ratio:.2g} | {target} |", flush=True)
    if not words or "memory" in words:
        numbers, fewer, more = tables.memory()
        print(f"\nThe fit to 10⁷ rows peaks at {numbers:.0f} MB; the target is 500 MB.")
        print(f"The one with factors peaks at {fewer:.0f} MB on 10⁶ rows, and {more:.0f} MB on 10⁷.")


def duration(seconds):
    return f"{seconds:.3g} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


if __name__ == "__main__":
    main(sys.argv[1:])
