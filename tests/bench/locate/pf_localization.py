"""Runs MRPT's pf-localization on a folder that plan_bench.cpp wrote, and prints the processor seconds that it took.

It is told the start, which Cairn is not, and needs few particles for that. The comparison only holds if
its error is no smaller than Cairn's, so the script fails otherwise.
"""

import resource
import subprocess
import sys
from pathlib import Path

import numpy as np

folder = Path(sys.argv[1])
m_per_px, centre_x, centre_y, cairn_error_m = sys.argv[2:]
truth = np.loadtxt(folder / "truth.txt")
PARTICLES, SAVED_EVERY = 100, 40


def run(*words: object) -> float:
    def used_s() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    before_s = used_s()
    subprocess.run(list(map(str, words)), cwd=folder, check=True, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
    return used_s() - before_s


def localise(saves_particles: bool) -> float:
    x, y, heading = truth[0]
    (folder / "pf.ini").write_text(f"""
[KLD_options]
KLD_binSize_PHI_deg=10
KLD_binSize_XY=0.1
KLD_delta=0.01
KLD_epsilon=0.01
KLD_maxSampleSize={PARTICLES}
KLD_minSampleSize={PARTICLES}
[PF_options]
PF_algorithm=pfStandardProposal
resamplingMethod=prSystematic
adaptiveSampleSize=0
BETA=0.5
sampleSize=1
[DummyOdometryParams]
minStdXY=0.01
minStdPHI=0.3
[MetricMap]
occupancyGrid_count=1
[MetricMap_occupancyGrid_00_creationOpts]
resolution={m_per_px}
[MetricMap_occupancyGrid_00_likelihoodOpts]
likelihoodMethod=lmLikelihoodField_Thrun
LF_decimation=5
LF_stdHit=0.1
LF_maxCorrsDistance=0.3
[LocalizationExperiment]
map_file=plan.gridmap
rawlog_file=run.rawlog
logOutput_dir=out
particles_count={PARTICLES}
3DSceneFrequency={SAVED_EVERY if saves_particles else -1}
SAVE_STATS_ONLY={int(not saves_particles)}
init_PDF_mode=1
init_PDF_min_x={x - 0.05}
init_PDF_max_x={x + 0.05}
init_PDF_min_y={y - 0.05}
init_PDF_max_y={y + 0.05}
init_PDF_min_yaw_deg={np.degrees(heading) - 2}
init_PDF_max_yaw_deg={np.degrees(heading) + 2}
""")
    return run("pf-localization", "pf.ini")


run("carmen2rawlog", "-q", "-w", "-i", "run.log", "-o", "run.rawlog")
run("image2gridmap", "-w", "-i", "plan.png", "-o", "plan.gridmap", "-r", m_per_px, "--cx", centre_x, "--cy", centre_y)
localise(saves_particles=True)
errors_m = []
for path in folder.glob("out_*/particles/particles_?????.txt"):
    particles = np.loadtxt(path, comments="%")
    mean = np.average(particles[:, :2], axis=0, weights=np.exp(particles[:, 3] - particles[:, 3].max()))
    # It counts steps in its own way, so it is held against the nearest true pose.
    errors_m.append(np.hypot(*(truth[:, :2] - mean).T).min())
print(f"mean error: MRPT {np.mean(errors_m):.3f} m, Cairn {float(cairn_error_m):.3f} m", file=sys.stderr)
if not float(cairn_error_m) <= np.mean(errors_m) < 0.3:
    sys.exit("the errors do not allow a comparison")
print(localise(saves_particles=False))
