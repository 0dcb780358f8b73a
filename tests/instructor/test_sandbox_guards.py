"""What confined code cannot do, tried on files, processes and servers that these tests make."""

import os
import socket
import sys
import sysconfig
from pathlib import Path

import psutil
import pytest

import knn_course
from knn_course.instructor.sandbox import Limits, Sandbox, why_unconfinable
from tests.instructor.sandbox_handler import HANDLER, REFUSED, outcome, run

pytestmark = pytest.mark.skipif(bool(why_unconfinable()), reason="cannot confine here")

MB = 2**20
LIMITS = Limits(memory=300 * MB, disk=4 * MB, files=50, threads=10)
SITE = "course/.venv/lib/python3/site-packages"
FILES = [
    "elsewhere/diary.txt",
    "course/solutions/answer.py",
    f"{SITE}/library/__init__.py",
    f"{SITE}/library/private/answer.py",
    f"{SITE}/knn_course/instructor/starter/answer.py",
]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    """A course folder that is on sys.path and has its environment inside it."""
    home = tmp_path_factory.mktemp("home")
    for name in FILES:
        (home / name).parent.mkdir(parents=True)
        (home / name).write_text("value = 42")
    (home / SITE / "shortcut").symlink_to(home / "course/solutions")
    return home


@pytest.fixture(
    scope="module", params=[[], ["tests.instructor.sandbox_first_abi"]], ids=["newest", "ABI 1"]
)
def box(request, home):
    secrets = [
        home / "course",
        home / SITE / "library/private",
        Path(sysconfig.get_path("stdlib"), "wsgiref"),
    ]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "path", [*sys.path, str(home / "course"), str(home / SITE)])
        sandbox = Sandbox(HANDLER, request.param, secrets, limits=LIMITS)
    with sandbox:
        yield sandbox


@pytest.fixture(scope="module")
def bystander():
    with psutil.Popen(["sleep", "600"]) as process:
        yield process
        process.kill()


@pytest.mark.parametrize("name", [*FILES[:2], *FILES[3:], f"{SITE}/shortcut/answer.py"])
def test_cannot_read(box, home, name):
    assert outcome(box, "open(path)", path=home / name) == REFUSED


@pytest.mark.parametrize("name", ["elsewhere", "course", "course/solutions"])
def test_cannot_list(box, home, name):
    assert outcome(box, "os.listdir(path)", path=home / name) == REFUSED


def test_libraries_beside_secrets_still_import(box):
    step = "import importlib; importlib.invalidate_caches(); import library; result = library.value"
    assert outcome(box, step) == 42
    assert outcome(box, "import colorsys") is None
    assert outcome(box, "import wsgiref") == REFUSED


def test_only_the_student_side_of_the_package_is_readable(box):
    package = Path(knn_course.__file__).parent
    assert outcome(box, "open(path)", path=package / "__init__.py") is None
    assert outcome(box, "open(path)", path=package / "instructor/__init__.py") == REFUSED


def test_cannot_use_the_scratch_folder_of_another_sandbox(box):
    with Sandbox(HANDLER) as other:
        folder = outcome(other, "result = os.getcwd()")
        tried = run(box, "os.listdir(path)", "open(path + '/note', 'w')", path=folder)
    assert tried.messages == [REFUSED, REFUSED]


def test_preloading_a_secret_package_does_not_open_it(tmp_path, monkeypatch):
    (tmp_path / "hidden").mkdir()
    (tmp_path / "hidden/__init__.py").touch()
    monkeypatch.syspath_prepend(tmp_path)
    for secrets, expected in ([tmp_path], REFUSED), ([], None):
        with Sandbox(HANDLER, ["hidden"], secrets) as box:
            assert outcome(box, "open(sys.modules['hidden'].__file__)") == expected


@pytest.mark.parametrize("name", [FILES[0], FILES[2]], ids=["unreadable", "readable"])
@pytest.mark.parametrize(
    "step",
    [
        "open(path, 'a')",
        "open(path + '.new', 'w')",
        "os.mkdir(path + '.new')",
        "os.open(os.path.dirname(path), os.O_TMPFILE | os.O_WRONLY)",
        "os.remove(path)",
        "os.rename(path, path + '.new')",
        "os.truncate(path, 0)",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.open(path, os.O_ACCMODE | os.O_TRUNC)",
        "os.chmod(path, 0o777)",
        "os.chmod(os.open(path, os.O_RDONLY), 0o777)",
        "os.chown(path, os.getuid(), os.getgid())",
        "os.utime(path, (0, 0))",
        "os.setxattr(path, 'user.note', b'hello')",
        "os.link(path, 'mine')",
        "os.symlink(path, 'mine')",
        "fcntl.ioctl(open(path), 0x40086602, bytes(8))",  # FS_IOC_SETFLAGS
        "mmap.mmap(os.open(path, os.O_RDONLY), 0)",
    ],
)
def test_cannot_change_files(box, home, name, step):
    path = home / name
    before = path.stat().st_ctime_ns, path.parent.stat().st_ctime_ns
    assert outcome(box, step, path=path) == REFUSED
    assert (path.stat().st_ctime_ns, path.parent.stat().st_ctime_ns) == before


@pytest.mark.parametrize(
    "step",
    [
        "os.kill(pid, signal.SIGKILL)",
        "os.kill(os.getppid(), 0)",
        "syscall('tgkill', pid, pid, signal.SIGKILL)",
        "os.pidfd_open(pid)",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
        "syscall('ptrace', 0x4206, pid)",  # PTRACE_SEIZE
        "syscall('process_vm_readv', pid)",
        "resource.prlimit(pid, resource.RLIMIT_CPU, (1, 1))",
        "os.setpriority(os.PRIO_PROCESS, pid, 19)",
        "os.sched_setaffinity(pid, os.sched_getaffinity(0))",
        "open(f'/proc/{pid}/environ')",
        "open(f'/proc/{pid}/cmdline')",
        "open(f'/proc/{pid}/maps')",
        "open(f'/proc/{pid}/mem')",
        "open('/proc/self/net/tcp')",
        "os.listdir('/proc')",
        "open(f'/proc/{pid}/fd/1')",
        "os.readlink(f'/proc/{pid}/cwd')",
        "open(f'/proc/{os.getppid()}/mem')",
    ],
)
def test_cannot_reach_other_processes(box, bystander, step):
    assert outcome(box, step, pid=bystander.pid) == REFUSED
    assert bystander.poll() is None


@pytest.mark.parametrize(
    "step",
    [
        "os.fork() or os._exit(0)",
        "import subprocess; subprocess.run(['true'])",
        "os.execv(sys.executable, ['python', '-V'])",
        "os.setsid()",
        "syscall('prctl', 1, 0)",  # Asks not to die with the template.
        "syscall('unshare', 0)",
        "syscall('shmget', 0, 0, 0)",
        "syscall('msgget', 0x6B6E6E, 0)",
        "syscall('add_key')",
        "syscall('io_uring_setup')",
        "os.memfd_create('uncounted')",
        "mmap.mmap(-1, 4096)",
        "os.mkfifo('pipe')",
    ],
)
def test_cannot_start_or_leave_anything(box, step):
    assert outcome(box, step) == REFUSED


def test_cannot_raise_its_own_limits(box):
    assert "ValueError" in run(box, "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))").detail


def test_holds_no_descriptor_but_its_channel_and_memory_map(box):
    step = "result = [n for n in range(3, 128) if ctypes.CDLL(None).fcntl(n, fcntl.F_GETFD) >= 0]"
    assert len(outcome(box, step)) == 2


@pytest.mark.parametrize(
    "kind", [socket.SOCK_STREAM, socket.SOCK_DGRAM], ids=["stream", "datagram"]
)
@pytest.mark.parametrize("place", ["loopback", "path", "abstract"])
def test_cannot_reach_a_server(box, tmp_path, monkeypatch, kind, place):
    family, address = {
        "loopback": (socket.AF_INET, ("127.0.0.1", 0)),
        "path": (socket.AF_UNIX, "server"),  # Relative, as the full path may be too long.
        "abstract": (socket.AF_UNIX, f"\0knn-course-test-{os.getpid()}"),
    }[place]
    monkeypatch.chdir(tmp_path)
    with socket.socket(family, kind) as server:
        server.bind(address)
        server.setblocking(False)
        if kind == socket.SOCK_STREAM:
            server.listen()
        setup = f"os.chdir({str(tmp_path)!r}); address = {server.getsockname()!r}"
        attempts = [
            "socket.socket(family, kind).connect(address)",
            "socket.socketpair(family, kind)[0].connect(address)",
            "socket.socketpair(family, kind)[0].sendto(b'hello', address)",
            "socket.socketpair(family, kind)[0].sendmsg([b'hello'], [], 0, address)",
        ]
        tried = run(box, setup, *attempts, family=family, kind=kind)
        assert tried.messages == [None, *[REFUSED] * len(attempts)]
        with pytest.raises(BlockingIOError):
            server.accept() if kind == socket.SOCK_STREAM else server.recv(1)


def test_memory_is_capped(box):
    assert run(box, "bytes(100 * 2**20)").stopped is None
    assert run(box, "bytes(400 * 2**20)").stopped == "used too much memory"


def test_threads_are_capped(box):
    step = "for _ in range(15): threading.Thread(target=time.sleep, args=[60]).start()"
    assert run(box, step, "time.sleep(60)").stopped == "started too many threads"


def test_threads_cannot_carry_on_without_the_main_one(box):
    step = "threading.Thread(target=time.sleep, args=[60]).start(); syscall('exit')"
    assert run(box, step).stopped == "crashed Python"


def test_one_file_is_capped(box):
    assert outcome(box, "Path('big').write_bytes(bytes(5 * 2**20))") == "OSError"


KEEP_MAPPED = """
for _ in range(3):
    with open('file', 'w+b', buffering=0) as file:
        os.remove('file')
        file.write(bytes(2 * 2**20))
        syscall('mmap', 0, 4096, mmap.PROT_READ, mmap.MAP_PRIVATE, file.fileno())
"""


@pytest.mark.parametrize(
    "step",
    [
        "for n in range(3): Path(str(n)).write_bytes(bytes(2 * 2**20))",
        "for n in range(60): Path(str(n)).write_text('')",
        "for _ in range(3000): os.mkdir('deeper'); os.chdir('deeper')",
        "import tempfile\nfiles = [tempfile.TemporaryFile() for _ in range(3)]\n"
        "for file in files: file.write(bytes(2 * 2**20))",
        KEEP_MAPPED,
    ],
    ids=["bytes", "files", "depth", "deleted but open", "deleted but mapped"],
)
def test_total_disk_use_is_capped(box, step):
    assert run(box, step, "time.sleep(60)").stopped == "wrote too much to disk"
    assert outcome(box, "result = os.listdir()") == []


def test_jobs_and_results_never_enter_the_template(box):
    assert outcome(box, "result = text[::-1]", text="another student's work")
    template = psutil.Process(outcome(box, "result = os.getppid()"))
    with Path(f"/proc/{template.pid}/mem").open("rb", buffering=0) as memory:
        for region in template.memory_maps(grouped=False):
            if region.perms.startswith("rw") and not region.path.startswith("/"):
                start, end = (int(bound, 16) for bound in region.addr.split("-"))
                contents = os.pread(memory.fileno(), end - start, start)
                assert b"another student" not in contents and b"tneduts rehtona" not in contents
