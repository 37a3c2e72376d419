"""Usage: write_bag.py PATH [GIGABYTES]. Writes the input of bag.load with ROS 1's own writer.

A made-up robot records a laser of 720 beams at 15 Hz, odometry and transforms at 50 Hz, and pictures of 40 kB at 30 Hz.
"""

import io
import os
import struct
import sys

import genpy
import numpy as np
import rosbag
from geometry_msgs.msg import TransformStamped
from nav_msgs.msg import Odometry
from sensor_msgs.msg import CompressedImage, LaserScan
from tf2_msgs.msg import TFMessage

TICKS_PER_S = 150


def packed(message):
    buffer = io.BytesIO()
    message.serialize(buffer)
    return bytearray(buffer.getvalue())


odometry, link, mount = Odometry(child_frame_id="base_link"), TransformStamped(), TransformStamped()
odometry.header.frame_id = link.header.frame_id = "odom"
link.child_frame_id = mount.header.frame_id = "base_link"
scan = LaserScan(angle_min=-2, angle_increment=4 / 720, range_max=10, ranges=np.linspace(0.5, 11, 720).tolist())
scan.header.frame_id = mount.child_frame_id = "laser"
# Each is packed once; only its stamp and its x are then replaced, at these offsets.
streams = [
    ("/odom", 3, Odometry, packed(odometry), 4, 33),
    ("/tf", 3, TFMessage, packed(TFMessage([link])), 8, 37),
    ("/scan", 10, LaserScan, packed(scan), 4, None),
    ("/camera/compressed", 5, CompressedImage, packed(CompressedImage(format="jpeg", data=os.urandom(40_000))), 4, None),
]
wanted_bytes = 1e9 * float(sys.argv[2] if len(sys.argv) > 2 else 1)
with open(sys.argv[1], "w+b") as file, rosbag.Bag(file, "w") as bag:
    bag.write("/tf_static", TFMessage([mount]), genpy.Time(1000))
    tick = 0
    while file.tell() < wanted_bytes:
        now = genpy.Time(1000, tick * 1_000_000_000 // TICKS_PER_S)
        for topic, period, kind, data, stamp_at, x_at in streams:
            if tick % period == 0:
                struct.pack_into("<2I", data, stamp_at, now.secs, now.nsecs)
                if x_at:
                    struct.pack_into("<d", data, x_at, 0.5 * tick / TICKS_PER_S)
                bag.write(topic, (kind._type, bytes(data), kind._md5sum, kind), now, raw=True)
        tick += 1
