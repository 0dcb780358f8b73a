import subprocess
import sys

for name in sys.argv[1:] or ["reference", "everyday", "redraws", "grading"]:
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
