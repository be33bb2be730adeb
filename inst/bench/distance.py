"""Times GUDHI and POT for distance.R.

Usage: distance.py JOB FILE P LIMIT [P LIMIT ...]

FILE holds doubles: the number of diagrams, their sizes, and then each as a matrix by columns.
JOB is "distance" or "matching" for two diagrams, or "table" for one half of them against the other.
For each order P a line gives the seconds and the answer, or two NAs if LIMIT seconds ran out.
"""
import multiprocessing
import statistics
import sys
import time

import gudhi
import numpy as np
from gudhi.wasserstein import wasserstein_distance


def read_diagrams(path):
    values = np.fromfile(path)
    count = int(values[0])
    ends = np.cumsum(2 * values[1 : count + 1].astype(int))
    return [part.reshape(2, -1).T.copy() for part in np.split(values[count + 1 :], ends[:-1])]


def distance(diagrams, p):
    if p == np.inf:
        return gudhi.bottleneck_distance(*diagrams)
    return wasserstein_distance(*diagrams, order=p, internal_p=np.inf)


def matching(diagrams, p):
    return wasserstein_distance(*diagrams, order=p, internal_p=np.inf, matching=True)[0]


def table(diagrams, p):
    half = len(diagrams) // 2
    return sum(distance((x, y), p) for x in diagrams[:half] for y in diagrams[half:])


def measure(job, diagrams, p, pipe):
    times = []
    while sum(times) < 0.1:
        start = time.perf_counter()
        answer = job(diagrams, p)
        times.append(time.perf_counter() - start)
    pipe.send((statistics.median(times), float(answer)))


def main(job, path, *runs):
    diagrams = read_diagrams(path)
    job = {"distance": distance, "matching": matching, "table": table}[job]
    distance([np.array([[0.0, 1.0]])] * 2, 1)
    for p, limit in zip(runs[::2], runs[1::2]):
        receiver, sender = multiprocessing.Pipe(False)
        child = multiprocessing.get_context("fork").Process(
            target=measure, args=(job, diagrams, float(p), sender)
        )
        child.start()
        print(*(receiver.recv() if receiver.poll(float(limit)) else ("NA", "NA")))
        child.kill()
        child.join()


if __name__ == "__main__":
    main(*sys.argv[1:])
