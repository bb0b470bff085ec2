"""Parallel work gives one result on any workers. Every cluster here is the test's own."""

import importlib
import os
import shutil
import subprocess
import sys
import threading

import joblib
import numpy as np
import psutil
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from geoclass.data.dataset import Dataset
from geoclass.data.download import cache_dir
from geoclass.experiments.run import run
from geoclass.progress import on_workers, parallel_map


def blas_threads(_=None):
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def outcome(dataset, **options):
    shutil.rmtree(cache_dir(), ignore_errors=True)
    dataset = Dataset("fewer", dataset.items[::3] + dataset.items[14::15])
    record = run(dataset, "feature-matrix", "rotated", seed=3, **options)
    return record["predictions"], record["points"], record["scores"]


def test_the_workers_do_not_change_a_result(few):
    alone = outcome(few, n_jobs=1)
    assert outcome(few, n_jobs=2) == alone
    with joblib.parallel_config("threading", n_jobs=3):
        assert outcome(few) == alone


def test_a_task_has_one_thread_of_linear_algebra_and_the_caller_keeps_its_own():
    with threadpool_limits(2, "blas"):
        if (before := blas_threads()) != {2}:
            pytest.skip("this library's threads cannot be set")
        for n_jobs in (1, 3):
            with joblib.parallel_config("threading", n_jobs=n_jobs):
                assert parallel_map(blas_threads, range(6), "") == [{1}] * 6
            assert blas_threads() == before


def test_the_readers_choice_of_workers_is_obeyed():
    def where(_):
        return os.getpid(), threading.get_ident()

    with joblib.parallel_config(n_jobs=1), on_workers():
        assert set(parallel_map(where, range(4), "")) == {where(0)}
    with joblib.parallel_config("threading", n_jobs=2), on_workers():
        places = parallel_map(where, range(4), "")
    assert where(0) not in places and {pid for pid, _ in places} == {os.getpid()}


def test_a_worker_runs_the_readers_module_as_it_is_now(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "scaling.py").write_text("K = 2\ndef f(x):\n    x *= K\n    return x[0]")
    scaling, large = importlib.import_module("scaling"), np.ones(200_000)
    try:
        for scaling.K in (3, 4):
            with on_workers(2):
                assert parallel_map(scaling.f, [large], "") == [scaling.K]
    finally:
        del sys.modules["scaling"]


def test_a_worker_that_dies_ends_the_work_in_one_line():
    with on_workers(2), pytest.raises(OSError, match=r"^a worker stopped while reading.*$"):
        parallel_map(os._exit, [1], "reading")


def test_workers_end_with_a_killed_caller():
    program = """if True:
        import time
        from geoclass.progress import on_workers, parallel_map
        with on_workers(2):
            parallel_map(lambda _: print(flush=True) or time.sleep(600), [0, 1], "")
    """
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", program], **quiet) as caller:
        caller.stdout.readline()
        workers = psutil.Process(caller.pid).children(recursive=True)
        caller.kill()
        caller.wait()
        caller.communicate(timeout=120)  # The pipe stays open for as long as any worker lives.
    assert len(workers) >= 2


def test_a_notebook_runs_its_own_transformer_on_spawned_workers():
    nbclient, nbformat = map(pytest.importorskip, ("nbclient", "nbformat"))
    cells = """
import functools, multiprocessing, os, joblib
multiprocessing.set_start_method("spawn", force=True)
joblib.externals.loky.backend.context.set_start_method("spawn", force=True)
from geoclass.features.base import CloudTransformer

@functools.cache
def factor():
    return K

class Scaled(CloudTransformer):
    def transform_one(self, x):
        return factor() * x, os.getpid()

for K, backend in enumerate(["loky", "multiprocessing"], start=2):
    with joblib.parallel_config(backend, n_jobs=2):
        values, pids = zip(*Scaled().transform([1, 2, 3]))
    print(values, os.getpid() in pids)
"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cells)])
    nbclient.execute(notebook, timeout=300)
    printed = "".join(o.text for o in notebook.cells[0].outputs if o.get("name") == "stdout")
    assert printed.splitlines() == ["(2, 4, 6) False", "(3, 6, 9) False"]


def test_a_dask_cluster_does_the_work_and_gives_the_same_result(few):
    distributed = pytest.importorskip("distributed")

    def tasks_done(dask_worker):
        return dask_worker.state.executed_count

    local = {"host": "127.0.0.1", "dashboard_address": None}
    local["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0", "dashboard": False}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        distributed.Client(cluster) as client,
        joblib.parallel_config("dask"),
    ):
        shared = outcome(few)
        assert min(client.run(tasks_done).values()) > 0
        pids = set(parallel_map(lambda _: os.getpid(), range(4), ""))
        assert pids <= set(client.run(os.getpid).values()) - {os.getpid()}
    assert shared == outcome(few, n_jobs=1)
