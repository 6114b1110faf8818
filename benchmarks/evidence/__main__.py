import argparse

from benchmarks.evidence import claims, findver, seeded, speed, tatqa, worded

# Speed is first, since it measures what a fresh process pays.
PARTS = {
    "speed": speed.main,
    "worded": worded.main,
    "claims": claims.main,
    "seeded": seeded.main,
    "findver": findver.main,
    "tatqa": tatqa.main,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks.evidence")
    parser.add_argument("part", nargs="?", choices=PARTS, help="all of them unless one is named")
    part = parser.parse_args().part
    for name in [part] if part else PARTS:
        print(f"\n## {name}\n")
        PARTS[name]()
