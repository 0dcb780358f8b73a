"""Which files confined code may use, as Landlock rules."""

import os
import struct
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path

from knn_course.instructor.sandbox import kernel
from knn_course.instructor.sandbox.settings import Settings

# Rights, from linux/landlock.h.
WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(1, 6))
MAKE_DIR, MAKE_FILE, MOVE, TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
READ = READ_FILE | READ_DIR
WRITE = WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | MOVE | TRUNCATE
RULE_PATH_BENEATH = 1
Rule = tuple[Path, int]

OWN_MAPS = Path("/proc/self/maps")
INSTRUCTOR_PACKAGE = Path(__file__).resolve().parents[1]
SYSTEM_FILES = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /etc/ld.so.cache
    /usr/share/zoneinfo /etc/localtime /etc/mime.types
    /usr/share/fonts /usr/local/share/fonts /usr/share/matplotlib /etc/matplotlibrc
    /dev/urandom /sys/devices/system/cpu
""".split()  # noqa: SIM905


class FileRules:
    """Two layers of rules. A file can be used only if both allow it.

    scikit-learn reads /proc/self/maps, which is a different file in each child. So the long
    layer, built once, allows all of /proc, and each child adds a short one to take the rest back.
    """

    def __init__(self, settings: Settings) -> None:
        # ABI 1 has 13 rights, and 2 and 3 add one each. Seccomp refuses what later ones would.
        self._known_rights = (1 << (12 + min(kernel.landlock_abi(), 3))) - 1
        rules = _course_rules(settings)
        self._long_layer = self._build([*rules, (Path("/proc"), READ_FILE)])
        tops = {Path(*path.parts[:2]) for path, _ in rules}
        self._all_but_proc = [(top, READ | WRITE) for top in tops]

    def enforce(self) -> None:
        os.open(OWN_MAPS, os.O_PATH)  # Left open, or the kernel may forget the file and its rule.
        for layer in self._long_layer, self._build([*self._all_but_proc, (OWN_MAPS, READ_FILE)]):
            kernel.syscall("landlock_restrict_self", layer)
            os.close(layer)

    def _build(self, rules: list[Rule]) -> int:
        layer = kernel.syscall("landlock_create_ruleset", struct.pack("Q", self._known_rights), 8)
        for path, rights in rules:
            descriptor = os.open(path, os.O_PATH)
            rule = struct.pack("=Qi", rights & self._known_rights, descriptor)
            kernel.syscall("landlock_add_rule", layer, RULE_PATH_BENEATH, rule)
            os.close(descriptor)
        return layer


def _course_rules(settings: Settings) -> list[Rule]:
    """Read the libraries, and write the scratch folder."""
    secrets = set(map(Path, settings.secrets))
    import_folders = _import_folders() | _preloaded_packages(settings.preload, secrets)
    system_paths = _system_paths()
    secrets |= _instructor_packages(import_folders | system_paths)

    rules = [(Path(settings.scratch), READ | WRITE), (Path(os.devnull), READ_FILE | WRITE_FILE)]
    for folder in import_folders - secrets:
        # Python must list a folder to import from it, even if a secret lies somewhere below.
        rules += [(folder, READ_DIR), *_readable_around(folder, secrets)]
    for path in system_paths:
        rules += _readable_around(path, secrets)
    return rules


def _import_folders() -> set[Path]:
    """Not all of sys.path: an editable install puts the whole checkout there."""
    installed = [p for p in sys.path if p.endswith(("site-packages", "dist-packages", "-dynload"))]
    return _resolved([sysconfig.get_path("stdlib"), *installed, INSTRUCTOR_PACKAGE.parent])


def _system_paths() -> set[Path]:
    prefixes = (sys.prefix, sys.base_prefix)
    pythons = [Path(prefix, part) for prefix in prefixes for part in ("lib", "share/zoneinfo")]
    return _resolved([*SYSTEM_FILES, *pythons])


def _preloaded_packages(names: list[str], secrets: set[Path]) -> set[Path]:
    """They may be installed anywhere, and they import their own parts late."""
    modules = [sys.modules[name.partition(".")[0]] for name in names]
    files = _resolved(getattr(module, "__file__", None) or "" for module in modules)
    return {
        file.parent
        for file in files
        if file.name == "__init__.py" and secrets.isdisjoint(file.parents)
    }


def _instructor_packages(libraries: set[Path]) -> set[Path]:
    """This one, and any that another installation has. They hold the solutions."""
    patterns = ("knn_course/instructor", "python*/*-packages/knn_course/instructor")
    copies = [copy for path in libraries for pattern in patterns for copy in path.glob(pattern)]
    return _resolved([INSTRUCTOR_PACKAGE, *copies])


def _resolved(paths: Iterable[str | Path]) -> set[Path]:
    return {Path(path).resolve() for path in paths if os.access(path, os.R_OK)}


def _readable_around(path: Path, secrets: set[Path]) -> Iterator[Rule]:
    """Landlock can only allow, so a folder that holds a secret is allowed entry by entry."""
    if path in secrets or path.is_symlink():
        return
    if not path.is_dir():
        yield path, READ_FILE
    elif any(secret.is_relative_to(path) for secret in secrets):
        for entry in path.iterdir():
            yield from _readable_around(entry, secrets)
    else:
        yield path, READ
