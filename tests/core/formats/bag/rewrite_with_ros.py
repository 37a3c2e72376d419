"""For make_samples.py: writes a bag again with ROS 1's own code, in each compression, and once without closing it."""

import shutil
import sys
from pathlib import Path

import rosbag

source = Path(sys.argv[1])
for compression in ("none", "bz2", "lz4"):
    path = source.with_name(f"{compression}.bag")
    with rosbag.Bag(source) as old, open(path, "w+b") as file:
        new = rosbag.Bag(file, "w", compression, chunk_threshold=16000)
        for topic, message, time in old.read_messages(raw=True):
            new.write(topic, message, time, raw=True)
        if compression == "none":
            file.flush()
            shutil.copy(path, source.with_name("unclosed.bag.active"))
        new.close()
