"""`make lab`: open JupyterLab on working copies, which no rebuild or `git pull` touches."""

import os
import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def make_working_copies(notebooks: Path, work: Path) -> list[Path]:
    """Copy each lesson that is not in `work` yet, and return all the copies."""
    work.mkdir(exist_ok=True)
    originals = sorted(notebooks.glob("*/*.ipynb"))
    for original in originals:
        if not (work / original.name).exists():
            shutil.copyfile(original, work / original.name)
    return [work / original.name for original in originals]


def main() -> None:
    first = make_working_copies(ROOT / "notebooks", ROOT / "work")[0]
    print("Your copies are in work/. Delete one to get a fresh copy of it next time.", flush=True)
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url=/lab/tree/{first.name}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # As in a container.
        command.append("--allow-root")
    os.chdir(first.parent)
    os.execv(sys.executable, command + sys.argv[1:])


if __name__ == "__main__":
    main()
