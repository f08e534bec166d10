#!/usr/bin/env python3
"""Reruns lessons, and puts their tables and plots into docs/lessons.md.

    bench/lessons.py [NAME...]

The page holds a lesson's output between the lines <!-- lesson NAME --> and <!-- end -->.
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BLOCK = re.compile(r"<!-- lesson (\S+) -->\n.*?<!-- end -->", re.DOTALL)


def refreshed(block):
    name = block[1]
    if sys.argv[1:] and name not in sys.argv[1:]:
        return block[0]
    plot = f"images/lesson-{name}.svg"
    command = [ROOT / "build/gaitlab", "lesson", name, "--out", ROOT / "docs" / plot]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    return f"<!-- lesson {name} -->\n{output}\n![The plot of {name}]({plot})\n<!-- end -->"


page = ROOT / "docs/lessons.md"
page.write_text(BLOCK.sub(refreshed, page.read_text()))
