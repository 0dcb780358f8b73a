"""Which files confined code may use, as a Landlock ruleset."""

import os
import struct
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from knn_course.instructor.sandbox import kernel
from knn_course.instructor.sandbox.settings import Settings

# Rights, from linux/landlock.h.
WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << bit for bit in range(1, 6))
MAKE_DIR, MAKE_FILE, MOVE, TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
READ = READ_FILE | READ_DIR
WRITE = WRITE_FILE | REMOVE_DIR | REMOVE_FILE | MAKE_DIR | MAKE_FILE | MOVE | TRUNCATE
RULE_PATH_BENEATH = 1

INSTRUCTOR_PACKAGE = Path(__file__).resolve().parents[1]
SYSTEM_FILES = """
    /lib /lib64 /usr/lib /usr/lib64 /usr/local/lib /etc/ld.so.cache
    /usr/share/zoneinfo /etc/localtime /etc/mime.types
    /usr/share/fonts /usr/local/share/fonts /usr/share/matplotlib /etc/matplotlibrc
    /dev/urandom /sys/devices/system/cpu
""".split()  # noqa: SIM905


def build_ruleset(settings: Settings) -> int:
    """Return a descriptor for the rules: read the libraries, and write the scratch folder."""
    secrets = {INSTRUCTOR_PACKAGE, *map(Path, settings.secrets)}
    rules = [(Path(settings.scratch), READ | WRITE), (Path(os.devnull), READ_FILE | WRITE_FILE)]
    for folder in _import_folders(settings.preload) - secrets:
        # Python must list a folder to import from it, even if a secret lies somewhere below.
        rules += [(folder, READ_DIR), *_readable_around(folder, secrets)]
    for path in _system_paths():
        rules += _readable_around(path, secrets)

    # ABI 1 has 13 rights, and 2 and 3 add one each. Seccomp refuses what later ones would.
    known = (1 << (12 + min(kernel.landlock_abi(), 3))) - 1
    ruleset = kernel.syscall("landlock_create_ruleset", struct.pack("Q", known), 8)
    for path, rights in rules:
        descriptor = os.open(path, os.O_PATH)
        rule = struct.pack("=Qi", rights & known, descriptor)
        kernel.syscall("landlock_add_rule", ruleset, RULE_PATH_BENEATH, rule)
        os.close(descriptor)
    return ruleset


def _import_folders(preload: list[str]) -> set[Path]:
    """Not all of sys.path: an editable install puts the whole checkout there."""
    folders = [sysconfig.get_path("stdlib"), str(INSTRUCTOR_PACKAGE.parent)]
    folders += [p for p in sys.path if p.endswith(("site-packages", "dist-packages", "-dynload"))]
    for name in preload:
        folders += getattr(sys.modules[name.partition(".")[0]], "__path__", [])
    return {Path(folder).resolve() for folder in folders if os.access(folder, os.R_OK)}


def _system_paths() -> set[Path]:
    paths = [Path(path) for path in SYSTEM_FILES]
    for prefix in (sys.prefix, sys.base_prefix):
        paths += [Path(prefix, "lib"), Path(prefix, "share", "zoneinfo")]
    return {path.resolve() for path in paths if os.access(path, os.R_OK)}


def _readable_around(path: Path, secrets: set[Path]) -> Iterator[tuple[Path, int]]:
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
