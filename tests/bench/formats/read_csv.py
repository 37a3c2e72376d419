"""The peer of range.load: prints the seconds that pandas takes to read the table, told every column's type."""

import sys
import time

import pandas

columns = pandas.read_csv(sys.argv[1], nrows=0).columns
types = {name: "float32" if name.startswith("range") else "float64" for name in columns}
pandas.read_csv(sys.argv[1], dtype=types, engine="c", memory_map=True)  # Warmed up, as Cairn is.
start = time.perf_counter()
table = pandas.read_csv(sys.argv[1], dtype=types, engine="c", memory_map=True)
print(time.perf_counter() - start)
