"""Usage: read_csv.py ENVIRONMENT TABLE RECORDS ECHOES RANGE_SUM X_SUM. The peer of range.load.

Prints the seconds that polars takes on one thread to read the table, told every column's type, and fails unless it finds
what Cairn did. Debian has no polars, so the script first moves into a conda-forge environment, which it makes once.
"""

import math
import os
import subprocess
import sys
import time

environment, path, *expected = sys.argv[1:]
python = os.path.join(environment, "bin", "python")
if not os.path.exists(python):
    command = ["micromamba", "create", "--yes", "--quiet", "--prefix", environment, "--channel", "conda-forge", "polars"]
    subprocess.run(command, stdout=sys.stderr, check=True)
if not os.path.samefile(sys.executable, python):
    os.execve(python, [python, *sys.argv], {**os.environ, "POLARS_MAX_THREADS": "1"})

import polars  # noqa: E402

with open(path) as file:
    names = file.readline().strip().split(",")
schema = {name: polars.Float32 if name.startswith("range") else polars.Float64 for name in names}
polars.read_csv(path, schema=schema)  # Warmed up, as Cairn is.
start = time.perf_counter()
table = polars.read_csv(path, schema=schema)
seconds = time.perf_counter() - start

ranges = [table[name].cast(polars.Float64) for name in names if name.startswith("range")]
found = [table.height, sum(column.count() for column in ranges), sum(column.sum() for column in ranges), table["x_m"].sum()]
if not all(math.isclose(ours, float(theirs), rel_tol=1e-9, abs_tol=1e-3) for ours, theirs in zip(found, expected)):
    sys.exit(f"polars finds {found}, and Cairn {expected}")
print(seconds)
