"""What only a real process shows."""

import os
import subprocess
import sys

import pytest
from tenkyo import cli

COMMAND = [sys.executable, "-m", "tenkyo"]


def run(*words, **environment):
    return subprocess.run([*COMMAND, *words], capture_output=True, env=os.environ | environment, check=False)


def test_help_imports_nothing_heavy():
    done = run("--language", "ja", "--help", PYTHONPROFILEIMPORTTIME="1", PYTHONIOENCODING="utf-8")
    assert done.returncode == 0 and "原稿をライブラリと照合する" in done.stdout.decode()
    assert [
        name for name in ("numpy", "rich", "fugashi", "jinja2") if f" {name}\n" in done.stderr.decode()
    ] == []


def test_a_cp932_pipe_takes_any_text(write, tides):
    text = tides.replace("brass", "brass 𠮷 é")
    write("文献/港.txt", text)
    write("draft.txt", text)
    done = run("check", "draft.txt", "--language", "ja", PYTHONIOENCODING="cp932")
    assert done.returncode == 1 and "文献/港.txt に同じ表現" in done.stdout.decode("cp932")
    assert run("text", "draft.txt", PYTHONIOENCODING="cp932").stdout.decode() == text


@pytest.mark.skipif(sys.platform == "win32", reason="a closed pipe gives another error there")
@pytest.mark.parametrize("format", ["text", "json"])
def test_a_closed_pipe_ends_quietly(copied, format):
    reader, writer = os.pipe()
    os.close(reader)
    words = [*COMMAND, "check", "draft.md", "--format", format]
    done = subprocess.run(words, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert done.returncode == 141 and b"Error" not in done.stderr


@pytest.mark.parametrize(("error", "status"), [(KeyboardInterrupt, 130), (RuntimeError, 2)])
def test_an_interrupt_or_a_fault_is_not_mistaken_for_findings(monkeypatch, capsys, error, status):
    def fail(_):
        raise error

    monkeypatch.setattr(cli, "run", fail)
    with pytest.raises(SystemExit) as stop:
        cli.main()
    assert stop.value.code == status
    assert ("Traceback" in capsys.readouterr().err) == (status == 2)


def test_no_command_opens_a_socket(copied, essays):
    guard = "import os, sys; sys.addaudithook(lambda event, _: event == 'socket.__new__' and os._exit(9))"
    commands = [
        ["check", "draft.md", "--format", "html"],
        ["compare", "draft.md", "references/tides.txt"],
        ["cohort", "class", "--library", "references"],
    ]
    script = f"{guard}\nfrom tenkyo import cli\nprint([int(cli.run(words)) for words in {commands}])"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert done.stdout.splitlines()[-1] == b"[1, 1, 0]"
