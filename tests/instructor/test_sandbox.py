"""Running jobs: messages, stops and failures, with and without confinement."""

import math
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from knn_course.instructor.sandbox import Limits, Sandbox, SandboxError, kernel, why_unconfinable
from tests.instructor.sandbox_handler import HANDLER, outcome, run

LIMITS = Limits(first_step=1, step=0.2, wall_factor=100, output=5_000_000, messages=50)
SPIN = "start = time.process_time()\nwhile time.process_time() - start < {}: pass"
needs_confinement = pytest.mark.skipif(bool(why_unconfinable()), reason="cannot confine here")


@pytest.fixture(
    scope="module", params=[pytest.param("confined", marks=needs_confinement), "forked", "spawned"]
)
def box(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INSTRUCTOR_TOKEN", "swordfish")
        if request.param == "spawned":
            patch.delattr(os, "fork", raising=False)
        sandbox = Sandbox(HANDLER, confined=request.param == "confined", limits=LIMITS)
    with sandbox:
        yield sandbox


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.01)
    return condition()


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_messages_arrive_in_order(box):
    finished = run(box, "result = {'é': [1, 2.5]}", "pass", "result = float('nan')")
    assert finished.stopped is None
    assert finished.messages[:2] == [{"é": [1, 2.5]}, None]
    assert math.isnan(finished.messages[2])


def test_megabytes_go_both_ways(box):
    assert outcome(box, "result = text", text="ab\n" * 1_000_000) == "ab\n" * 1_000_000


def test_text_that_cannot_be_encoded_is_replaced(box):
    assert outcome(box, r"result = 'a\ud800\x00'") == "a?\x00"


def test_input_is_empty_and_output_is_discarded(box, capfd):
    step = "print('é' * 10**6); os.write(2, b'oops'); result = sys.stdin.read()"
    assert outcome(box, step) == ""
    assert capfd.readouterr() == ("", "")


def test_environment_is_scrubbed(box):
    environment, folder = outcome(box, "result = dict(os.environ), os.getcwd()")
    assert "swordfish" not in str(environment)
    assert environment["PYTHONHASHSEED"] == "0"
    assert environment["HOME"] == environment["TMPDIR"] == folder


def test_nothing_is_left_for_the_next_run(box):
    litter = """
sys.note = 1
os.mkdir('locked', 0)
os.mkdir('unlisted', 0o300)
Path('unlisted/note').write_text('hello')
"""
    assert outcome(box, litter) is None
    assert outcome(box, "result = os.listdir(), hasattr(sys, 'note')") == [[], False]


def test_child_is_gone_when_the_run_returns(box):
    step = "threading.Thread(target=time.sleep, args=[60]).start(); result = os.getpid()"
    assert not psutil.pid_exists(outcome(box, step))


@pytest.mark.parametrize(
    ("step", "stopped"),
    [
        ("while True: pass", "ran too long"),
        (
            "signal.pthread_sigmask(signal.SIG_BLOCK, signal.valid_signals())\nwhile True: pass",
            "ran too long",
        ),
        ("ctypes.string_at(0)", "crashed Python"),
        ("os._exit(0)", "crashed Python"),
        ("os.closerange(3, 100); time.sleep(60)", "crashed Python"),
        ("raise MemoryError", "used too much memory"),
        ("result = 'a' * 6_000_000", "returned too much data"),
        ("result = []\nfor _ in range(64): result = [result]", "returned too much data"),
    ],
)
def test_a_stop_keeps_earlier_messages_and_spares_the_next_run(box, step, stopped):
    halted = run(box, "result = 1", step, "result = 3")
    assert (halted.messages, halted.stopped) == ([1], stopped)
    assert outcome(box, "result = 4") == 4


def test_an_escaped_exception_comes_with_its_traceback(box):
    halted = run(box, "1 / 0")
    assert halted.stopped == "crashed Python"
    assert "ZeroDivisionError" in halted.detail


def test_messages_are_counted(box):
    halted = run(box, *["pass"] * 60)
    assert (len(halted.messages), halted.stopped) == (50, "returned too much data")


@pytest.mark.parametrize(
    "garbage",
    [b"\x80\x04pickle", b"", b"[1]", b'{"end": 3}', b"[" * 10**5, rb'{"message": "\ud800"}'],
    ids=["binary", "blank", "no record", "bad end", "deep", "surrogate"],
)
def test_garbage_on_the_channel_is_a_stop(box, garbage):
    step = f"sys._getframe(2).f_locals['channel'].sendall({garbage!r} + b'\\n')"
    halted = run(box, "result = 1", step)
    assert halted.messages == [1]
    assert halted.stopped in (
        "sent the grader something it could not read",
        "returned too much data",
    )


def test_each_step_has_its_own_cpu_time_and_waiting_is_free():
    with Sandbox(HANDLER, confined=False, limits=LIMITS) as box:
        steps = [SPIN.format(0.4), *[SPIN.format(0.1)] * 3, "time.sleep(0.4)", SPIN.format(0.9)]
        halted = run(box, *steps)
    assert (len(halted.messages), halted.stopped) == (5, "ran too long")


@pytest.mark.parametrize(
    ("limits", "steps"),
    [
        (Limits(step=0.1, wall_factor=2), ["pass", "time.sleep(600)"]),
        (Limits(total=0.2), [SPIN.format(0.02)] * 500),
    ],
    ids=["sleeper", "total"],
)
def test_backstops(limits, steps):
    with Sandbox(HANDLER, confined=False, limits=limits) as box:
        assert run(box, *steps).stopped == "ran too long"


def test_a_template_that_cannot_start_is_an_error():
    with (
        Sandbox(HANDLER, preload=["no_such_library"], confined=False) as box,
        pytest.raises(SandboxError, match="no_such_library"),
    ):
        run(box, "pass")


def test_a_template_that_dies_during_a_run_is_an_error():
    with Sandbox(HANDLER, confined=False) as box:
        with pytest.raises(SandboxError, match="failed"):
            run(box, "os.kill(os.getppid(), signal.SIGKILL)")
        with pytest.raises(SandboxError, match="closed"):
            run(box, "pass")


def test_closing_leaves_no_process_or_folder():
    with Sandbox(HANDLER, confined=False) as box:
        template, folder = outcome(box, "result = os.getppid(), os.getcwd()")
    assert not psutil.pid_exists(template)
    assert not Path(folder).exists()


@needs_confinement
@pytest.mark.parametrize("victim", ["grader", "template"])
def test_child_does_not_outlive_a_kill(victim, tmp_path):
    script = f"""
from knn_course.instructor.sandbox import Sandbox
from tests.instructor.sandbox_handler import run
run(Sandbox({HANDLER!r}), "Path('started').write_text(''); time.sleep(600)")
"""
    environment = {"TMPDIR": str(tmp_path), "PYTHONPATH": os.pathsep.join(sys.path)}
    with psutil.Popen(
        [sys.executable, "-c", script], env=os.environ | environment, stderr=subprocess.DEVNULL
    ) as grader:
        assert eventually(lambda: any(tmp_path.glob("*/started")))
        template, child = grader.children(recursive=True)
        {"grader": grader, "template": template}[victim].kill()
    assert eventually(lambda: has_ended(child) and has_ended(template))
    assert not any(tmp_path.iterdir())


def test_another_system_is_refused_unless_unconfined(monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    with pytest.raises(SandboxError, match="needs Linux"):
        Sandbox(HANDLER)
    with Sandbox(HANDLER, confined=False) as box:
        assert outcome(box, "result = 1") == 1


@needs_confinement
def test_a_kernel_without_landlock_is_named(monkeypatch):
    monkeypatch.setitem(kernel.call_numbers(os.uname().machine), "landlock_create_ruleset", 9999)
    assert "Linux 5.13" in why_unconfinable()
