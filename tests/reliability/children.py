"""What the tests run in other processes."""

import sys

from reliability.libraries import opened, view
from tenkyo.library import indexing
from tenkyo.problems import Refused


def index_saving_often(root, signal):
    indexing.FIRST_SAVE_SECONDS = 0.002
    opened(root, progress=lambda done, _: done == 1 and signal.send(None))


def index_with_little_room(root, size, answer):
    import resource

    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    try:
        opened(root)
        answer.send("")
    except Refused as refusal:
        answer.send(refusal.problem.reason)


def send_views(root, count, answer):
    answer.send([view(opened(root)) for _ in range(count)])


def index_with_modules(root, folder):
    sys.path.insert(0, str(folder))
    opened(root)
