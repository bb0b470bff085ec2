"""Searching clouds: farthest points, the Hausdorff distance, ball groups and point orders."""

import time
import timeit
from functools import partial

import numpy as np
from race import Peer, Race, job
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, directed_hausdorff

from geoclass.features.orders import point_orders
from geoclass.geometry.grouping import ball_groups, farthest_points
from geoclass.geometry.hausdorff import hausdorff_distance

SIZES = (200, 2048, 20_480)


def quickest_of_fpsample(S, m):
    """Return the quickest of its exact methods and tree heights on this cloud."""
    import fpsample

    S = S.astype(np.float32)
    heights = [h for h in (1, 3, 5, 7, 9) if 8 <= len(S) / 2**h <= 10_000]
    ways = [partial(fpsample.bucket_fps_kdline_sampling, S, m, h, 0) for h in heights]
    if len(S) < 5000:
        ways += [partial(fpsample.fps_sampling, np.asfortranarray(S), m, 0)]
    return min(
        ways, key=lambda way: min(timeit.repeat(way, timer=time.process_time, number=1, repeat=3))
    )


def same_until_a_tie(S, ours, theirs):
    """In single precision a near tie may go the other way, and change the later centres."""
    j = (ours != theirs).argmax()
    gaps = cdist([S[ours[j]], S[theirs[j]]], S[ours[:j]]).min(axis=1, initial=2)
    return ours[0] == theirs[0] and np.isclose(*gaps, rtol=1e-5, atol=0)


def same_set(A, B):
    return np.array_equal(np.unique(A, axis=0), np.unique(B, axis=0))


def farthest_race(series, S, m, all_peers):
    import open3d
    from gudhi.subsampling import choose_n_farthest_points

    by_fpsample = quickest_of_fpsample(S, m)
    start = int(by_fpsample()[0])  # Its bucket method chooses the start for itself.
    peers = {"fpsample": Peer(by_fpsample, partial(same_until_a_tie, S), 1)}
    if all_peers:
        cloud = open3d.geometry.PointCloud(open3d.utility.Vector3dVector(S))
        peers["Open3D"] = Peer(
            lambda: cloud.farthest_point_down_sample(m, start),
            lambda a, b: same_set(S[a], np.asarray(b.points)),
            1,
        )
        peers["GUDHI"] = Peer(
            lambda: choose_n_farthest_points(S, nb_points=m, starting_point=start),
            lambda a, b: same_set(S[a], b),
            1,
        )
    return Race(series, len(S), "points", lambda: farthest_points(S, m, start), peers)


@job("Farthest-point sampling")
def farthest(inputs):
    for n in SIZES:
        yield farthest_race("half of a cloud", *inputs.clouds(n), n // 2, all_peers=True)
    for n in (10_000, 100_000, 1_000_000):
        yield farthest_race("1,024 points of a scan", *inputs.clouds(n), 1024, all_peers=False)


@job("Hausdorff distance")
def hausdorff(inputs):
    from pykdtree.kdtree import KDTree

    ways = {
        "SciPy": lambda X, Y: max(directed_hausdorff(X, Y)[0], directed_hausdorff(Y, X)[0]),
        "pykdtree": lambda X, Y: max(KDTree(Y).query(X)[0].max(), KDTree(X).query(Y)[0].max()),
    }

    def of_each(distance, pairs):
        return lambda: [distance(X, Y) for X, Y in pairs]

    for series, shift in [("three objects, each sampled twice", 0), ("three unlike pairs", 1)]:
        for n in SIZES:
            clouds = inputs.clouds(2 * n, 3)
            pairs = [(clouds[i][:n], clouds[i - shift][n:]) for i in range(3)]
            same = partial(np.allclose, rtol=1e-12, atol=0)
            peers = {name: Peer(of_each(way, pairs), same, 1) for name, way in ways.items()}
            yield Race(series, n, "points", of_each(hausdorff_distance, pairs), peers)


def groups_by_tree(S, centres, radius, k):
    balls = KDTree(S, balanced_tree=False).query_ball_point(S[centres], radius, return_sorted=True)
    return np.array([(ball + [c] * k)[:k] for c, ball in zip(centres.tolist(), balls, strict=True)])


@job("Ball groups")
def balls(inputs):
    for n in (1024, 10_240, 102_400):
        [S] = inputs.clouds(n)
        arguments = S, farthest_points(S, n // 4), 0.2 * (1024 / n) ** 0.5, 32
        peers = {"SciPy": Peer(partial(groups_by_tree, *arguments), np.array_equal)}
        yield Race("a centre for every four", n, "points", partial(ball_groups, *arguments), peers)


@job("Six orders of a cloud's points")
def orders(inputs):
    for n in SIZES:
        yield Race(
            "the first eighth", n, "points", partial(point_orders, *inputs.clouds(n), n // 8)
        )
