"""The directive `speed`, which draws a part of the page on speed from the benchmark's record.

Its argument is `conditions`, `targets`, `figure`, or the name of a job. Summaries list the jobs in
the order of the page.
"""

import base64
import io
import json
import re
from pathlib import Path

from docutils import nodes
from matplotlib.figure import Figure
from speed_tables import Job, conditions, job_table, ratio, target_table
from sphinx.application import Sphinx
from sphinx.util.docutils import SphinxDirective

from geoclass.plots.style import COLORS

RECORD = Path(__file__).parents[1] / "results/speed.json"


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_directive("speed", Speed)
    return {"parallel_read_safe": True}


class Speed(SphinxDirective):
    required_arguments = 1

    def run(self) -> list[nodes.Node]:
        self.env.note_dependency(str(RECORD))
        jobs, [part] = json.loads(RECORD.read_bytes())["jobs"], self.arguments
        page = Path(self.env.doc2path(self.env.docname)).read_text(encoding="utf-8")
        jobs = {name: jobs[name] for name in re.findall(r"\{speed\} (\w+\.\w+)", page)}
        if part == "figure":
            return [nodes.raw("", as_html(plot_ratios(list(jobs.values()))), format="html")]
        if part in jobs:
            cores = "one core" if jobs[part]["threads"] == 1 else f"{jobs[part]['threads']} cores"
            heading = f"**{jobs[part]['title']}**, on {cores} (`ONLY={part}`)"
            text = f"{heading}\n\n{job_table(jobs[part])}"
        else:
            text = {"conditions": conditions, "targets": target_table}[part](jobs.values())
        return [nodes.container("", *self.parse_text_to_nodes(text), classes=["book-speed"])]


def plot_ratios(jobs: list[Job]) -> Figure:
    """Draw a dot for each input of each job, at the quickest peer's time over ours."""
    jobs = [job for job in jobs if any(row["peers"] for row in job["rows"])]
    figure = Figure((8, 0.9 + 0.25 * len(jobs)), layout="constrained")
    axes = figure.subplots()
    for y, job in enumerate(jobs):
        x = [min(ratio(row, peer) for peer in row["peers"]) for row in job["rows"] if row["peers"]]
        colors = [COLORS["blue" if each >= 1 else "vermilion"] for each in x]
        axes.scatter(x, [y] * len(x), 28, colors, alpha=0.75, linewidths=0, zorder=3)
    axes.axvline(1, color="black", linewidth=1)
    axes.axvline(2, color="black", linewidth=1, linestyle=":")
    axes.set_yticks(range(len(jobs)), [job["title"].replace("`", "") for job in jobs])
    axes.set(xscale="log", xlabel="the quickest peer's time over ours", ylim=(len(jobs), -1))
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.9")
    return figure


def as_html(figure: Figure) -> str:
    figure.savefig(picture := io.BytesIO(), format="png", dpi=130)
    source = f"data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()}"
    alt = (
        "A row of dots for each job, on a logarithmic scale of ratios. The tables give each value."
    )
    return f'<figure class="book-figure"><img src="{source}" alt="{alt}"></figure>'
