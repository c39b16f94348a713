"""`tenkyo text`: the text that offsets count in."""

import sys
from argparse import Namespace

from tenkyo import formats
from tenkyo.cli.status import Status
from tenkyo.cli.terminal import Terminal, print_exactly
from tenkyo.report.places import Names


def run(arguments: Namespace) -> Status:
    document = formats.read(arguments.file)
    print_exactly(document.text)
    Terminal(sys.stderr).not_checked(document.unread, Names())
    return Status.CLEAN
