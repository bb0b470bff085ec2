"""What the book's two kernel ridge regressions have in common (Chapters 20 and 21).

`Upright` and `KernelClassifier` each choose their own kernel, targets and ridge.
"""

import numpy as np

MAX_OBJECTS = 12_500
"""The most training objects. They take 4 or 5 GB, which grows as their square; time as the cube."""


def fit_and_hold_out(H: np.ndarray, T: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the coefficients A = H T, and the scores that a fit to the others gives each object.

    H is (K + Λ)⁻¹, (n, n), and T holds the (n, C) targets. Object i's scores are Tᵢ − Aᵢ / Hᵢᵢ.

    >>> fit_and_hold_out(np.linalg.inv([[1.5, 0.5], [0.5, 1.5]]), np.eye(2))[1].round(3).tolist()
    [[0.0, 0.333], [0.333, 0.0]]
    """
    A = H @ T
    return A, hold_out(T, A, H.diagonal())


def hold_out(T: np.ndarray, A: np.ndarray, diagonal: np.ndarray) -> np.ndarray:
    """Return those scores, for which the diagonal of H is enough."""
    return T - A / diagonal[:, None]
