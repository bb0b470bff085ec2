"""Kernel ridge regression, its leave-one-out scores, and learning its kernel (Chapter 20)."""

import numpy as np
from scipy.linalg.lapack import dlauum, dpotrf, dtrtri
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_softmax

from geoclass.features.regression import hold_out


def solve(K: np.ndarray, T: np.ndarray, ridge: float) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fit (n, C) targets with the (n, n) kernel matrix; return A, the held-out scores, and H.

    T has a 1 in each object's class. The coefficients are A = H T, with H = (K + Λ)⁻¹, where the
    diagonal Λ is `ridge` times the size of the object's class over the mean size: so every class
    weighs the same. A fit to all objects but the i-th gives it the scores Tᵢ − Aᵢ / Hᵢᵢ.
    """
    A, scores, V = solve_by_factor(K, T, ridge)
    H = dlauum(V, overwrite_c=True)[0]  # One triangle of V Vᵀ.
    H += np.triu(H, 1).T
    return A, scores, H


def solve_by_factor(
    K: np.ndarray, T: np.ndarray, ridge: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Do as `solve`, but stop short of H, and return the triangular V for which H = V Vᵀ."""
    M = np.array(K, dtype=float, order="C")
    M[np.diag_indices_from(M)] += ridge * (T @ T.sum(axis=0)) * T.shape[1] / len(T)
    # Cholesky's method, in place, since M may take gigabytes.
    factor, failed = dpotrf(M.T, overwrite_a=True)
    if failed:
        raise ValueError(f"K is not a kernel matrix, or the ridge {ridge} is too small")
    V = dtrtri(factor, overwrite_c=True)[0]
    A = V @ (V.T @ T)
    return A, hold_out(T, A, np.einsum("ij,ij->i", V, V)), V


def cross_entropy(logits: np.ndarray, T: np.ndarray) -> tuple[float, np.ndarray]:
    """Return the loss, in which every class weighs the same, and its gradient by the logits."""
    weights = T @ (1 / T.sum(axis=0)) / T.shape[1]
    # As if two more objects had been seen, of no class in particular: certainty is never optimal.
    targets = (len(T) * T + 2 / T.shape[1]) / (len(T) + 2)
    log_p = log_softmax(logits, axis=1)
    return -weights @ (targets * log_p).sum(axis=1), weights[:, None] * (np.exp(log_p) - targets)


def held_out_loss(
    log_weights: np.ndarray, D: np.ndarray, T: np.ndarray, ridge: float
) -> tuple[float, np.ndarray]:
    """Return the leave-one-out loss of the kernel exp(−Σ ω D), and its gradient by log ω.

    D is (blocks, n, n): each block's squared distances.
    """
    omega = np.exp(log_weights)
    K = np.exp(-np.tensordot(omega.astype(D.dtype), D, axes=1), dtype=float)
    A, scores, H = solve(K, T, ridge)
    tau = fit_temperature(scores, T)
    loss, R = cross_entropy(scores / tau, T)
    # The chain rule, with dH = −H dK H. At the best τ, a small change of τ changes nothing.
    R, h = R / tau, H.diagonal()[:, None]
    w = (R * A / h**2).sum(axis=1)
    # H diag(w) H is Pᵀ P − Qᵀ Q, and a product of that form takes half the work.
    P, Q = (H.T[rows] * np.sqrt(np.abs(w[rows, None])) for rows in (w > 0, w < 0))
    by_K = H @ (R / h) @ A.T - P.T @ P + Q.T @ Q
    return loss, -omega * np.tensordot(D, (by_K * K).astype(D.dtype), axes=2)


def learn_weights(
    start: np.ndarray, D: np.ndarray, T: np.ndarray, ridge: float, caution: float
) -> np.ndarray:
    """Return the ω of least `held_out_loss`, summed, plus a charge for leaving `start`."""

    def objective(change: np.ndarray) -> tuple[float, np.ndarray]:
        loss, gradient = held_out_loss(np.log(start) + change, D, T, ridge)
        return len(T) * loss + caution * change @ change / 2, len(T) * gradient + caution * change

    options = {"maxiter": 12, "ftol": 1e-4}
    best = minimize(objective, np.zeros(len(start)), jac=True, method="L-BFGS-B", options=options)
    return start * np.exp(best.x)


def fit_temperature(scores: np.ndarray, T: np.ndarray) -> float:
    """Return the τ for which softmax(scores / τ) has the least `cross_entropy`."""
    best = minimize_scalar(lambda t: cross_entropy(scores / np.exp(t), T)[0], bounds=(-5, 3))
    return float(np.exp(best.x))
