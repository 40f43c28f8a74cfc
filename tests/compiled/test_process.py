"""Compiled code in the conditions of a real process: caches, threads, forks and signals."""

import os
import pickle
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import mwuflow
from mwuflow.compiled.threads import cpu_quota

ROOT = Path(__file__).parents[2]
posix = pytest.mark.skipif(os.name != "posix", reason="needs fork, signals or limits")

# A kernel whose constant lives in another file, both added to the package from outside.
KERNEL = """
from mwuflow.compiled.kernel import Interpreter, kernel
from mwuflow.constant import FACTOR
Interpreter.seconds_left = 0
@kernel
def times(x): return FACTOR * x
"""
OPENING = """
import logging, os, sys, mwuflow
logging.basicConfig(level=logging.INFO, stream=sys.stdout, format="%(message).9s")
mwuflow.__path__.append(os.getcwd())
from mwuflow.scaling import times
"""


@pytest.fixture
def run(tmp_path):
    (tmp_path / "scaling.py").write_text(KERNEL)
    (tmp_path / "constant.py").write_text("FACTOR = 2")
    paths = {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "PYTHONPATH": str(ROOT)}

    def run(program="print(times(3))", before="", code=0):
        command = [sys.executable, "-B", "-c", before + OPENING + program]
        done = subprocess.run(
            command, cwd=tmp_path, env=os.environ | paths, capture_output=True, text=True
        )
        assert done.returncode == code, done.stderr
        return done.stdout.split()

    return run


def test_a_damaged_or_stale_cache_costs_time_only(run, tmp_path):
    assert run() == ["Compiling", "6"]
    assert run() == ["6"]
    for pattern, damage in [
        ("*.nbi", lambda data: b""),
        ("*.nbc", lambda data: data[: len(data) // 2]),
        ("*.nbc", lambda data: data[:2000] + bytes(200) + data[2200:]),
    ]:
        [file] = (tmp_path / "cache").rglob(pattern)
        file.write_bytes(damage(file.read_bytes()))
        assert run() == ["Compiling", "6"]
    (tmp_path / "constant.py").write_text("FACTOR = 5")
    assert run() == ["Compiling", "15"]


@posix
def test_a_full_disk_costs_time_only(run):
    full = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))"
    assert run(before=full) == ["Compiling", "6"]


def test_a_cache_that_cannot_be_made_costs_time_only(run, tmp_path):
    for name in "cache", "__pycache__":
        (tmp_path / name).write_text("a file where the folder should be")
    nowhere = "import os; os.environ['XDG_CACHE_HOME'] = os.getcwd() + '/cache'"
    assert run(before=nowhere) == ["Compiling", "6"]


def test_other_users_of_numba_are_left_alone(run):
    program = "times(1); import numba; made = {}; exec('def f(x): return x + 1', made)\n"
    assert run(program + "print(numba.njit(made['f'])(1))") == ["Compiling", "2"]


def test_compiling_does_not_use_up_a_time_limit(run):
    program = """
import time
from mwuflow.compiled.kernel import clock
before = clock(), time.perf_counter()
times(1)
print(clock() - before[0] < (time.perf_counter() - before[1]) / 2)
"""
    assert run(program) == ["Compiling", "True"]


def test_a_thread_may_outlive_the_main_one(run):
    program = """
import threading
from mwuflow.compiled.threads import in_parallel
from mwuflow.watch import Watch
def late():
    threading.main_thread().join()
    with Watch(threads=2):
        print(*in_parallel(times, 3))
threading.Thread(target=late).start()
"""
    assert run(program) == ["Compiling", "0", "2", "4"]


@posix
def test_a_fork_while_another_thread_compiles(run):
    program = """
import signal, threading
compiling = threading.Event()
logging.getLogger("mwuflow").addFilter(lambda record: compiling.set())
threading.Thread(target=times, args=[1]).start()
compiling.wait()
if not os.fork():
    signal.alarm(100)
    os._exit(int(times(1.5)))
print(os.waitstatus_to_exitcode(os.wait()[1]))
"""
    assert run(program) == ["3"]


@posix
def test_sigterm_leaves_no_draft_and_the_old_file_whole(run, tmp_path):
    (tmp_path / "out.csv").write_text("old")
    program = """
from mwuflow.formats.atomic import atomic_text
with atomic_text("out.csv", []) as stream:
    stream.write("new")
    os.kill(os.getpid(), 15)
"""
    run(program, code=-signal.SIGTERM)
    assert (tmp_path / "out.csv").read_text() == "old" and not list(tmp_path.glob(".*.tmp"))


def test_integers_past_64_bits_survive_pickling():
    result = mwuflow.max_flow(mwuflow.Network.from_arrays([0, 2], [2, 1], 2**70), 0, 1, eps=0)
    assert [path.amount for path in pickle.loads(pickle.dumps(result)).paths()] == [2**70]


@pytest.mark.parametrize(
    ("files", "quota"),
    [
        ({"cpu.max": "150000 100000"}, 1.5),
        ({"cpu.max": "max 100000"}, float("inf")),
        ({"cpu/cpu.cfs_quota_us": "200000", "cpu/cpu.cfs_period_us": "100000"}, 2),
        ({"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, float("inf")),
    ],
)
def test_a_containers_quota_is_read(tmp_path, files, quota):
    (tmp_path / "cpu").mkdir()
    for name, content in files.items():
        (tmp_path / name).write_text(content + "\n")
    assert cpu_quota(str(tmp_path)) == quota
