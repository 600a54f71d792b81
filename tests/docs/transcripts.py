#!/usr/bin/env python3
"""Runs the commands shown in the manual, and checks that they print what it says.

A block that opens with ```console holds commands, each after "$ " and followed by its output. A
line of "..." stands for any lines, and a failure ends in "[exit status N]". A block that opens with
```LANGUAGE file=NAME is saved under that name. All this happens in an empty folder, with links to
examples/ and to the build.
"""
import argparse
import difflib
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", re.M | re.S)
COMMAND = re.compile(r"^\$ ((?:.*[|\\]\n)*.*\n)((?:(?!\$ ).*\n)*)", re.M)


def run(command: str, folder: Path) -> str:
    done = subprocess.run(["bash", "-o", "pipefail", "-c", command], cwd=folder, text=True,
                          stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    output = re.sub(r" +$", "", done.stdout, flags=re.M)
    return output + (f"[exit status {done.returncode}]\n" if done.returncode else "")


def matches(shown: str, actual: str) -> bool:
    any_lines = r"(?:(?!\[exit status).*\n)*"
    pattern = "".join(any_lines if line == "...\n" else re.escape(line) for line in shown.splitlines(True))
    return re.fullmatch(pattern, actual) is not None


def replay(page: str, folder: Path) -> str:
    """The page, with the true output in place of any that is wrong."""
    def replay_command(match: re.Match[str]) -> str:
        actual = run(match[1], folder)
        return match[0] if matches(match[2], actual) else f"$ {match[1]}{actual}"

    def replay_block(match: re.Match[str]) -> str:
        language, name, body = match.groups()
        if name:
            (folder / name).write_text(body)
        return f"```console\n{COMMAND.sub(replay_command, body)}```" if language == "console" else match[0]

    return BLOCK.sub(replay_block, page)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pages", nargs="*", type=Path, help="by default, the README and all of docs/")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    parser.add_argument("--llvm", default="/usr/lib/llvm-22/bin")
    parser.add_argument("--update", action="store_true", help="write the true output into the pages")
    options = parser.parse_args()
    build = options.build.resolve()
    os.environ["PATH"] = os.pathsep.join([str(build), options.llvm, os.environ["PATH"]])

    stale, commands = False, 0
    for page in options.pages or [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        shown = page.read_text()
        commands += len(COMMAND.findall(shown))
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "examples").symlink_to(ROOT / "examples")
            Path(folder, "build").symlink_to(build)
            true = replay(shown, Path(folder))
        sys.stdout.writelines(difflib.unified_diff(shown.splitlines(True), true.splitlines(True), str(page), "true"))
        if options.update:
            page.write_text(true)
        stale |= true != shown and not options.update
    print(f"ran {commands} commands")
    return stale or not commands


if __name__ == "__main__":
    sys.exit(main())
