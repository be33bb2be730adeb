"""Times GUDHI's mean or vectors on a list of diagrams, and writes the result as doubles.

Usage: toolbox.py (mean | landscape | betti | silhouette | image) DIAGRAMS RESULT SETTING...

DIAGRAMS holds doubles: the number of diagrams, their sizes, and then each one's births and deaths.
The mean's setting is the diagram to start from. Those of a curve are its number of levels, and the
first and last of them. An image has those for birth and for lifetime, and then its bandwidth.
Prints the seconds of one call.
"""
import sys
import time

import numpy as np
from gudhi import representations
from gudhi.wasserstein.barycenter import lagrangian_barycenter


def new_job(kind, settings):
    if kind == "mean":
        return lambda diagrams: lagrangian_barycenter(diagrams, init=int(settings[0]))
    if kind == "image":
        return representations.PersistenceImage(
            bandwidth=settings[6], weight=lambda point: point[1],
            resolution=[int(settings[0]), int(settings[3])], im_range=settings[1:3] + settings[4:6]
        ).fit_transform
    grid = {"resolution": int(settings[0]), "sample_range": settings[1:3], "keep_endpoints": True}
    return {
        "landscape": representations.Landscape(num_landscapes=3, **grid),
        "betti": representations.BettiCurve(**grid),
        "silhouette": representations.Silhouette(weight=lambda bar: bar[1] - bar[0], **grid),
    }[kind].fit_transform


kind, source, target, *settings = sys.argv[1:]
values = np.fromfile(source)
sizes = values[1:1 + int(values[0])].astype(int)
ends = np.split(values[1 + len(sizes):], np.cumsum(2 * sizes)[:-1])
diagrams = [np.ascontiguousarray(both.reshape(2, -1).T) for both in ends]
job = new_job(kind, [float(setting) for setting in settings])
times = []
while sum(times) < 0.3 and len(times) < 15:
    start = time.perf_counter()
    result = job(diagrams)
    times.append(time.perf_counter() - start)
np.asarray(result, dtype=float).T.tofile(target)
print(np.median(times))
