"""Writes samples/: one small made-up drive, stored in every kind of bag by writers that are not Cairn's.

Needs the Python package rosbags (0.11), and Debian's python3-rosbag for rewrite_with_ros.py.

At step k, from 0 to 11, the time is 100 + k / 10 s and odometry is at (k / 10, 0), heading 0. Each sensor is stamped
0.05 s later. The laser is turned 90 degrees, and the odometry's frame lies at (10, 20) on the map, turned 90 degrees.
"""

import math
import shutil
import struct
import subprocess
import zlib
from pathlib import Path

import lz4.frame
import numpy as np
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

HERE = Path(__file__).parent
SAMPLES = HERE / "samples"
STEPS = 12


def png(rgb):
    def part(name, data):
        return struct.pack(">I", len(data)) + name + data + struct.pack(">I", zlib.crc32(name + data))

    rows = b"".join(b"\0" + row.tobytes() for row in rgb)
    head = struct.pack(">IIBBBBB", rgb.shape[1], rgb.shape[0], 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + part(b"IHDR", head) + part(b"IDAT", zlib.compress(rows)) + part(b"IEND", b"")


class Drive:
    def __init__(self, store):
        self.store = get_typestore(store)
        self.ros1 = store == Stores.ROS1_NOETIC
        if self.ros1:
            transforms = "geometry_msgs/TransformStamped[] transforms"
            self.store.register(get_types_from_msg(transforms, "tf2_msgs/msg/TFMessage"))

    def make(self, type_name, *fields):
        """Fields that a version added at the end are zero."""
        kind = self.store.types[type_name.replace("/", "/msg/")]
        missing = len(self.store.fielddefs[kind.__msgtype__][1]) - len(fields)
        return kind(*fields, *[0] * missing)

    def header(self, time_ms, frame):
        stamp = self.make("builtin_interfaces/Time", time_ms // 1000, time_ms % 1000 * 1_000_000)
        return self.make("std_msgs/Header", *[7] * self.ros1, stamp, frame)

    def turn(self, heading_deg):
        half = math.radians(heading_deg) / 2
        return self.make("geometry_msgs/Quaternion", 0, 0, math.sin(half), math.cos(half))

    def links(self, time_ms, *links):
        def link(parent, child, x, y, heading_deg):
            place = self.make("geometry_msgs/Vector3", x, y, 0)
            transform = self.make("geometry_msgs/Transform", place, self.turn(heading_deg))
            return self.make("geometry_msgs/TransformStamped", self.header(time_ms, parent), child, transform)

        return self.make("tf2_msgs/TFMessage", [link(*fields) for fields in links])

    def odometry(self, time_ms, x):
        pose = self.make("geometry_msgs/Pose", self.make("geometry_msgs/Point", x, 0, 0), self.turn(0))
        twist = self.make("geometry_msgs/Twist", *[self.make("geometry_msgs/Vector3", v, 0, 0) for v in (1, 0)])
        pose = self.make("geometry_msgs/PoseWithCovariance", pose, np.zeros(36))
        twist = self.make("geometry_msgs/TwistWithCovariance", twist, np.zeros(36))
        return self.make("nav_msgs/Odometry", self.header(time_ms, "odom"), "base_link", pose, twist)

    def ranges(self, time_ms, k):
        beams = np.array([1 + k / 4, np.inf, 0.05, np.nan, 2.5], np.float32)
        scan = (self.header(time_ms, "laser"), -1, 1, 0.5, 0, 0.1, 0.1, 8, beams, np.ones(5, np.float32))
        yield "/scan", self.make("sensor_msgs/LaserScan", *scan)
        for number, range_m in (2, 1 + k / 8), (10, 3):
            header = self.header(time_ms, f"s{number}")
            yield f"/sonar{number}", self.make("sensor_msgs/Range", header, 0, 0.5, 0.25, 5, range_m)
        header, echoes = self.header(time_ms, "base_link"), [(0, 1 + k / 2, 0), (2, 0, 0)]
        points = [self.make("geometry_msgs/Point32", *echo) for echo in echoes]
        yield "/sonar_cloud", self.make("sensor_msgs/PointCloud", header, points, [])
        fields = [self.make("sensor_msgs/PointField", name, 4 * i, 7, 1) for i, name in enumerate("xyz")]
        data = np.array([(*echo, 9) for echo in echoes], np.float32).view(np.uint8).ravel()
        yield "/sonar_cloud2", self.make("sensor_msgs/PointCloud2", header, 1, 2, fields, False, 16, 32, data, True)

    def pictures(self, time_ms, k):
        header = self.header(time_ms, "camera")
        for eye, side in enumerate(("left", "right")):
            if (side, k) == ("right", 3):
                continue
            bgr = np.tile(np.array([eye, 100, k], np.uint8), 16 * 12)
            yield f"/stereo/{side}/image_rect", self.make("sensor_msgs/Image", header, 12, 16, "bgr8", 0, 48, bgr)
            matrix = np.array([[20.0, 0, 8], [0, 20, 6], [0, 0, 1]])
            lens = (np.array([0.25, 0, 0, 0, 0]), matrix.ravel(), np.eye(3).ravel())
            projection = np.c_[matrix, [-2 * eye, 0, 0]].ravel()
            whole = self.make("sensor_msgs/RegionOfInterest", 0, 0, 0, 0, False)
            info = self.make("sensor_msgs/CameraInfo", header, 12, 16, "plumb_bob", *lens, projection, 0, 0, whole)
            yield f"/stereo/{side}/camera_info", info
        data = np.frombuffer(png(np.full((2, 3, 3), (k, 50, 200), np.uint8)), np.uint8)
        yield "/mirror/image/compressed", self.make("sensor_msgs/CompressedImage", header, "png", data)

    def messages(self):
        mounts = [("laser", -0.04, 0, 90), ("s2", 0.1, 0.2, 45), ("s10", 0.1, -0.2, -45)]
        yield "/tf_static", 100_000, self.links(0, *[("base_link", *mount) for mount in mounts])
        for k in range(STEPS + 1):
            now = 100_000 + 100 * k
            yield "/odom", now, self.odometry(now, k / 10)
            yield "/tf", now, self.links(now, ("odom", "base_link", k / 10, 0, 0), ("map", "odom", 10, 20, 90))
            if k < STEPS:
                yield from ((topic, now + 60, message) for topic, message in self.ranges(now + 50, k))
            if k < STEPS and k % 3 == 0:
                yield from ((topic, now + 70, message) for topic, message in self.pictures(now + 50, k))

    def write(self, writer, keep=lambda topic: True, order=None, prepare=lambda writer: None):
        serialise = self.store.serialize_ros1 if self.ros1 else self.store.serialize_cdr
        connections = {}
        with writer:
            prepare(writer)
            if not self.ros1:
                writer.add_connection("/silent_scan", "sensor_msgs/msg/LaserScan", typestore=self.store)
            for topic, time_ms, message in sorted(self.messages(), key=order or (lambda entry: 0)):
                if not keep(topic):
                    continue
                if topic not in connections:
                    connections[topic] = writer.add_connection(topic, message.__msgtype__, typestore=self.store)
                writer.write(connections[topic], time_ms * 1_000_000, serialise(message, message.__msgtype__))


def ros1_writer(name, compression=None):
    writer = rosbag1.Writer(SAMPLES / name)
    writer.chunk_threshold = 8000
    if compression:
        writer.set_compression(rosbag1.Writer.CompressionFormat[compression])
    return writer


def ros2_writer(name, storage, mode="NONE"):
    writer = rosbag2.Writer(SAMPLES / name, version=9, storage_plugin=rosbag2.StoragePlugin[storage])
    writer.set_compression(rosbag2.CompressionMode[mode], rosbag2.CompressionFormat.ZSTD)
    return writer


def use_lz4(writer):
    writer.storage.compression, writer.storage.compressor = "lz4", lz4.frame.compress


shutil.rmtree(SAMPLES, ignore_errors=True)
SAMPLES.mkdir()
noetic, humble, jazzy = Drive(Stores.ROS1_NOETIC), Drive(Stores.ROS2_HUMBLE), Drive(Stores.ROS2_JAZZY)
noetic.write(ros1_writer("rosbags_lz4.bag", "LZ4"))
noetic.write(ros1_writer("source.bag"))
subprocess.run(["/usr/bin/python3", HERE / "rewrite_with_ros.py", SAMPLES / "source.bag"], check=True)
(SAMPLES / "source.bag").unlink()
humble.write(ros2_writer("humble", "SQLITE3"))
humble.write(ros2_writer("packed_file", "SQLITE3", "FILE"))
jazzy.write(ros2_writer("jazzy", "MCAP"))
jazzy.write(ros2_writer("packed_chunks", "MCAP", "STORAGE"))
jazzy.write(ros2_writer("lz4_chunks", "MCAP", "STORAGE"), prepare=use_lz4)
jazzy.write(ros2_writer("packed_messages", "MCAP", "MESSAGE"))
jazzy.write(ros2_writer("by_topic", "MCAP", "STORAGE"), order=lambda entry: entry[0])
jazzy.write(ros2_writer("no_odometry", "MCAP", "STORAGE"), keep=lambda topic: topic in ("/scan", "/tf", "/tf_static"))
jazzy.write(ros2_writer("no_motion", "MCAP", "STORAGE"), keep=lambda topic: topic.startswith("/s"))
jazzy.write(ros2_writer("only_pictures", "MCAP", "STORAGE"), keep=lambda topic: topic.startswith("/mirror"))
# A recorder that is killed leaves no metadata.yaml, so one sample with it is enough.
for metadata in SAMPLES.glob("*/metadata.yaml"):
    if metadata.parent.name != "humble":
        metadata.unlink()
