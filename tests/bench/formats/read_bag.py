"""The peer of bag.load: prints the seconds that rosbag takes to give each scan's ranges and pose as arrays.

Messages are taken raw and only the needed fields are unpacked, which is faster than letting rosbag decode them.
"""

import struct
import sys
import time

import numpy as np
import rosbag

start = time.perf_counter()
scan_times, scans, odometry = [], [], []
with rosbag.Bag(sys.argv[1]) as bag:
    for topic, (_, data, *_), _ in bag.read_messages(["/scan", "/odom"], raw=True):
        seconds, nanoseconds, frame_bytes = struct.unpack_from("<3I", data, 4)
        at = 16 + frame_bytes
        if topic == "/scan":
            scan_times.append(seconds + nanoseconds / 1e9)
            scans.append(np.frombuffer(data, "<f4", struct.unpack_from("<I", data, at + 28)[0], at + 32))
        else:
            at += 4 + struct.unpack_from("<I", data, at)[0]
            odometry.append((seconds + nanoseconds / 1e9, *struct.unpack_from("<7d", data, at)))
ranges = np.stack(scans)
times, x, y, _, _, _, qz, qw = np.array(odometry).T
poses = [np.interp(scan_times, times, part) for part in (x, y, np.unwrap(2 * np.arctan2(qz, qw)))]
print(time.perf_counter() - start)
