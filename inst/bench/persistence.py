"""Times GUDHI on an array of doubles stored in R's order, and writes its pairs.

Usage: persistence.py (vertices | pixels | periodic | top | tomato) ARRAY PAIRS SIZE...

"pixels" takes the values as top cells, and "periodic" also wraps every axis. "top" passes
top cells through the routines that do all the work of gudhi.sklearn.CubicalPersistence in one and two
dimensions. These pairs are sublevel.

"tomato" takes the rows as points, in bandwidths, and finds the peaks of their density on the graph
of kde_diagram(). Making that graph is not timed. Prints the seconds of one call.
"""
import sys
import time

import numpy as np
from gudhi import CubicalComplex, PeriodicCubicalComplex
from gudhi._pers_cub_low_dim import _persistence_on_a_line, _persistence_on_rectangle_from_top_cells
from gudhi.clustering.tomato import Tomato
from scipy.spatial.distance import cdist
from sklearn.neighbors import KernelDensity


def from_complex(grid):
    cells = {"vertices" if kind == "vertices" else "top_dimensional_cells": grid}
    if kind == "periodic":
        cubes = PeriodicCubicalComplex(**cells, periodic_dimensions=[True] * grid.ndim)
    else:
        cubes = CubicalComplex(**cells)
    cubes.compute_persistence(homology_coeff_field=2)
    return [cubes.persistence_intervals_in_dimension(d) for d in range(grid.ndim + 1)]


def from_top_cells(grid):
    if grid.ndim == 1:
        return [_persistence_on_a_line(grid)]
    return _persistence_on_rectangle_from_top_cells(grid, 0.0)


def neighbours_of(points):
    kernels = np.exp(-cdist(points, points, "sqeuclidean") / 2)
    means = kernels @ points / kernels.sum(axis=1, keepdims=True)
    apart = cdist(means, means)
    np.fill_diagonal(apart, np.inf)
    joined = (apart < 2) | (apart == apart.min(axis=1))
    return [np.flatnonzero(row).tolist() for row in joined | joined.T]


def from_points(points):
    """Tomato(density_type="KDE") makes these two calls, but only on a graph of its own."""
    density = np.exp(KernelDensity(bandwidth=1).fit(points).score_samples(points))
    tomato = Tomato(graph_type="manual", density_type="manual").fit(neighbours, weights=density)
    return [[*tomato.diagram_, *([peak, 0] for peak in tomato.max_weight_per_cc_)]]


kind, source, target, *size = sys.argv[1:]
values = np.fromfile(source).reshape([int(n) for n in reversed(size)])
job = {"top": from_top_cells, "tomato": from_points}.get(kind, from_complex)
if kind == "tomato":
    values = np.ascontiguousarray(values.T)
    neighbours = neighbours_of(values)
times = []
while sum(times) < 0.4 and len(times) < 15:
    start = time.perf_counter()
    diagrams = job(values)
    times.append(time.perf_counter() - start)
rows = [np.insert(np.reshape(pairs, (-1, 2)), 0, d, axis=1) for d, pairs in enumerate(diagrams)]
np.concatenate(rows).tofile(target)
print(np.median(times))
