"""Time `AlphaComplex` beside GUDHI's, in turns, and check that both give the same shapes.

    python tests/benchmarks/alpha.py [--sizes 100 1000] [--repeats 3]

Each side builds the complex for all radii; the best time of the repeats is shown.
"""

import argparse
import time

import gudhi
import numpy as np

from geoclass.geometry.alpha import AlphaComplex


def box_surface(rng, n):
    points = rng.random((n, 3))
    points[np.arange(n), rng.integers(3, size=n)] = rng.integers(2, size=n)
    return points


def lattice(rng, n):
    """Distinct points on a few lines each way, full of rectangles, as in a slab of furniture."""
    ticks = rng.random((round((2 * n) ** 0.5), 2))
    chosen = rng.choice(len(ticks) ** 2, n, replace=False)
    return np.take_along_axis(ticks, np.column_stack(np.divmod(chosen, len(ticks))), axis=0)


CLOUDS = {
    "2D uniform": lambda rng, n: rng.random((n, 2)),
    "2D lattice": lattice,
    "3D uniform": lambda rng, n: rng.random((n, 3)),
    "3D box surface": box_surface,
}

BUILDERS = {
    "geoclass": AlphaComplex,
    "GUDHI": lambda points: gudhi.AlphaComplex(points=points).create_simplex_tree(),
    "GUDHI fast": lambda points: gudhi.AlphaComplex(
        points=points, precision="fast"
    ).create_simplex_tree(),
}


def agree(ours, tree, n, d):
    """Compare components and Euler characteristic at radii around the spacing of the points."""
    for radius in np.array([2.0, 0.7, 0.3]) * n ** (-1 / d):
        tree.prune_above_filtration(radius**2)
        counts = tree.num_simplices_by_dimension().astype(int)
        tree.compute_persistence(persistence_dim_max=True)
        theirs = tree.betti_numbers()[0], counts[::2].sum() - counts[1::2].sum()
        shape = ours.at(radius)
        if (shape.n_components, shape.euler_characteristic) != theirs:
            return False
    return True


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1_000, 10_000, 100_000])
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()

    print("| cloud | points | geoclass, ms | GUDHI, ms | ratio | fast, ms | ratio | agree |")
    print("| --- " * 8 + "|")
    all_agree = True
    for name, make in CLOUDS.items():
        AlphaComplex(make(np.random.default_rng(0), 50))  # Load the compiled loops.
        for n in options.sizes:
            points = make(np.random.default_rng(n), n)
            best, built = dict.fromkeys(BUILDERS, np.inf), {}
            for _ in range(options.repeats):
                built.clear()
                for peer, build in BUILDERS.items():
                    start = time.perf_counter()
                    built[peer] = build(points)
                    best[peer] = min(best[peer], 1e3 * (time.perf_counter() - start))
            same = agree(built["geoclass"], built["GUDHI"], *points.shape)
            all_agree &= same
            ours, safe, fast = best.values()
            print(
                f"| {name} | {n:,} | {ours:.2f} | {safe:.2f} | {safe / ours:.1f} "
                f"| {fast:.2f} | {fast / ours:.1f} | {'yes' if same else 'NO'} |",
                flush=True,
            )
    if not all_agree:
        raise SystemExit("geoclass and GUDHI disagree")


if __name__ == "__main__":
    main()
