"""PCA and least squares in NumPy. Prints the seconds, and fails unless it fits the positions as Cairn does."""

import sys
import time

import numpy as np

path, rows, count = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
table = np.fromfile(path, np.float32).reshape(rows, -1)
samples, positions, cairns = (np.ascontiguousarray(part) for part in np.split(table, [-4, -2], axis=1))
if not any("openblas" in line for line in open("/proc/self/maps")):
    sys.exit("NumPy does not run on OpenBLAS here; install libopenblas0-pthread")


def train():
    # With fewer images than pixels, the Gram matrix is the smaller one.
    centred = samples - samples.mean(0)
    vectors = np.linalg.eigh(centred @ centred.T)[1][:, -count:].T @ centred
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    weights = np.linalg.lstsq(centred @ vectors.T, positions - positions.mean(0), rcond=None)[0]
    return vectors.T @ weights


seconds = []
for _ in range(5):
    started = time.perf_counter()
    regression = train()
    seconds.append(time.perf_counter() - started)
fitted = (samples - samples.mean(0)) @ regression + positions.mean(0)
if np.abs(fitted - cairns).max() > 0.01 * positions.std(0).max():
    sys.exit("NumPy and Cairn fit different positions")
print(np.median(seconds))
