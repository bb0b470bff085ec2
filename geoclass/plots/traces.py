"""The pieces of an interactive figure. Each takes (n, 2) or (n, 3) points, and draws in 2D or 3D.

A `color` is a name in the book's palette, or "grey". A piece with a `name` enters the legend.
`values`, one for each point, colour it instead, on a scale that is centred on 0 if they have both
signs, or that spans `limits`.
"""

from html import escape
from typing import Any

import numpy as np
import plotly.graph_objects as go
from numpy.typing import ArrayLike

from geoclass.plots.style import COLORS, DIVERGING

type Trace = go.Scatter | go.Scatter3d | go.Mesh3d
Limits = tuple[float, float]

_COLORS = COLORS | {"grey": "#b8b8b8"}


def dots(
    points: ArrayLike,
    color: str = "blue",
    name: str | None = None,
    size: float = 5,
    values: ArrayLike | None = None,
    limits: Limits | None = None,
) -> Trace:
    """Draw a dot of about `size` pixels at each point.

    >>> dots(np.eye(3)).type
    'scatter3d'
    """
    marker = {"color": _COLORS[color], "size": size if np.shape(points)[1] == 2 else size / 2}
    if values is not None:
        marker |= {"color": np.asarray(values, np.float32), **_scale(values, limits, name)}
        name = None
    return _scatter(points, name, mode="markers", marker=marker)


def curve(
    points: ArrayLike, color: str = "blue", name: str | None = None, width: float = 2
) -> Trace:
    """Join the points in order. A row of NaN lifts the pen."""
    line = {"color": _COLORS[color], "width": width if np.shape(points)[1] == 2 else 2 * width}
    return _scatter(points, name, mode="lines", line=line)


def segments(
    points: ArrayLike,
    edges: ArrayLike,
    color: str = "blue",
    name: str | None = None,
    width: float = 2,
) -> Trace:
    """Draw a segment for each pair of indices in the (m, 2) `edges`."""
    return curve(_strokes(np.asarray(points)[np.asarray(edges, dtype=int)]), color, name, width)


def triangles(
    points: ArrayLike,
    faces: ArrayLike,
    color: str = "sky",
    name: str | None = None,
    opacity: float = 1.0,
    values: ArrayLike | None = None,
    limits: Limits | None = None,
) -> Trace:
    """Fill a triangle for each row of the (m, 3) `faces`. `values` are for 3D only."""
    points, faces = np.asarray(points), np.asarray(faces, dtype=int).reshape(-1, 3)
    if points.shape[1] == 2:
        outlines = _strokes(points[faces[:, [0, 1, 2, 0]]])
        fill = {"fill": "toself", "fillcolor": _COLORS[color], "opacity": opacity}
        return _scatter(outlines, name, mode="lines", line={"width": 0}, **fill)
    used, corners = np.unique(faces, return_inverse=True)
    i, j, k = corners.reshape(-1, 3).astype(np.min_scalar_type(len(used))).T
    paint: dict[str, Any] = {"color": _COLORS[color]}
    if values is not None:
        paint = {"intensity": np.asarray(values, np.float32)[used], **_scale(values, limits, name)}
        name = None
    light = {"ambient": 0.55, "diffuse": 0.5, "specular": 0, "facenormalsepsilon": 0}
    return go.Mesh3d(
        **_placed(points[used], name),
        **{"i": i, "j": j, "k": k} | paint,
        opacity=opacity,
        flatshading=True,
        lighting=light,
        lightposition={"x": -5e4, "y": 1e5, "z": 1e4},
    )


def _scatter(points: ArrayLike, name: str | None, **style: Any) -> Trace:
    kind = go.Scatter if np.shape(points)[1] == 2 else go.Scatter3d
    return kind(**_placed(points, name), **style)


def _placed(points: ArrayLike, name: str | None) -> dict[str, Any]:
    columns = dict(zip("xyz", np.asarray(points, dtype=np.float32).T, strict=False))
    return columns | {"name": escape(name or "", quote=False), "showlegend": name is not None}


def _strokes(corners: np.ndarray) -> np.ndarray:
    """Chain (m, k, d) polylines into one, with a gap after each."""
    gaps = np.full((len(corners), 1, corners.shape[-1]), np.nan)
    return np.concatenate([corners, gaps], axis=1).reshape(-1, corners.shape[-1])


def _scale(values: ArrayLike, limits: Limits | None, name: str | None) -> dict[str, Any]:
    values = np.asarray(values)
    low, high = limits or (float(values.min()), float(values.max()))
    if low < 0 < high:
        low, high = -max(-low, high), max(-low, high)
    bar = {"title": {"text": escape(name or "", quote=False), "side": "right"}, "thickness": 12}
    colors = DIVERGING if low < 0 < high else "Cividis"
    return {"cmin": low, "cmax": high, "colorscale": colors, "colorbar": bar | {"len": 0.7}}
