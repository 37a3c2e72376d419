"""The paper preset's stages in vectorised NumPy and SciPy. Prints the seconds that they take."""

import json
import sys
import time

import numpy as np
from scipy.signal import lfilter


def select(ranges, travel, sensors, model):
    settings = model["settings"]
    spacing, reach = settings["spacing"], np.float32(settings["reach"])
    places = np.arange(travel[0], travel[-1] - spacing / 2, spacing)
    nearest = np.rint(np.interp(places, travel, np.arange(len(travel)))).astype(np.intp)
    inputs = np.fmin(ranges[:, sensors].take(nearest, axis=0), reach) / reach
    weights = np.array(model["weights"], np.float32).reshape(len(sensors), -1)
    misses = 1 / (1 + np.exp(-2 * (inputs[:-1] @ weights[:, :-1].T - weights[:, -1]))) - inputs[1:]
    errors = np.einsum("ij,ij->i", misses, misses)

    # The gain settles within a few hundred samples, so the settled filter stands for all of them.
    noise, share = model["noise_variance"], settings["process-noise"]
    prior = noise * (share + np.sqrt(share * share + 4 * share)) / 2
    gain = prior / (prior + noise)
    estimates = lfilter([0, gain], [1, gain - 1], errors, zi=[model["error_mean"]])[0]
    landmarks = [-np.inf]
    for place in places[1:][errors > estimates + settings["sigmas"] * np.sqrt(prior + noise)].tolist():
        if place - landmarks[-1] >= settings["dead-zone"] - 1e-9:
            landmarks.append(place)
    return landmarks[1:]


def main(model_file, ranges_file, travel_file, expected, *sensors):
    with open(model_file) as file:
        model = json.load(file)
    travel = np.fromfile(travel_file)
    ranges = np.fromfile(ranges_file, np.float32).reshape(len(travel), -1)
    times = []
    for _ in range(3):
        start = time.perf_counter()
        found = select(ranges, travel, list(map(int, sensors)), model)
        times.append(time.perf_counter() - start)
    if abs(len(found) - int(expected)) > 0.001 * int(expected):
        sys.exit(f"the peer found {len(found)} landmarks and Cairn {expected}")
    print(min(times))


main(*sys.argv[1:])
