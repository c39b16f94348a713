"""The commands and their options."""

import os
from argparse import SUPPRESS, Action, ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from tenkyo.wording import tr, use_language

_FORMATS = ("text", "json", "html")
# A report under such a name is expected to be in that format. Any other name gets text.
_FORMAT_SUFFIXES = frozenset({"csv", "docx", "html", "json", "pdf", "sarif", "xlsx"})


def parse_arguments(words: Sequence[str]) -> Namespace:
    # The help is worded as the parser is built, so the language is read first.
    early = ArgumentParser("tenkyo", add_help=False, allow_abbrev=False)
    _add_language(early)
    use_language(getattr(early.parse_known_args(words)[0], "language", None))

    parser = _parser()
    arguments = parser.parse_args(words)
    if not arguments.command:
        parser.exit(2, parser.format_help())
    if arguments.command == "compare" and len(arguments.files) != (0 if arguments.pairs else 2):
        parser.error(tr("compare takes a draft and a source, or --pairs FILE"))
    if "formats" in arguments and not arguments.format:
        suffix = arguments.output.suffix.lower().lstrip(".") if arguments.output else ""
        suffix = "html" if suffix == "htm" else suffix
        arguments.format = suffix if suffix in _FORMAT_SUFFIXES else "text"
        if arguments.format not in arguments.formats:
            known = ", ".join(arguments.formats)
            parser.error(tr("can't write .{suffix}. The formats are {known}", suffix=suffix, known=known))
    return arguments


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        "tenkyo",
        description=tr("Finds passages close to a source, and citations that their source does not back."),
        epilog=tr("Exit status: 0 nothing to report, 1 findings, 2 something could not be checked."),
        add_help=False,
        allow_abbrev=False,
    )
    _add_common(parser)
    parser.add_argument("--version", action=_Version, nargs=0, help=tr("show the version"))
    commands = parser.add_subparsers(dest="command", title=tr("commands"), metavar="COMMAND")

    def command(name: str, summary: str) -> ArgumentParser:
        added = commands.add_parser(
            name, help=summary, description=summary, add_help=False, allow_abbrev=False
        )
        _add_common(added)
        return added

    check = command("check", tr("check drafts against the library"))
    check.add_argument(
        "paths", nargs="+", type=_path, metavar="PATH", help=tr("a draft, or a folder of drafts")
    )
    _add_library(check)
    check.add_argument("--no-dismissals", action="store_true", help=tr("report dismissed findings too"))
    _add_meaning(check)
    _add_report(check, "sarif")

    _add_library(command("index", tr("update the index, and list what could not be read")))

    compare = command("compare", tr("compare a draft with one source; needs no library"))
    compare.add_argument("files", nargs="*", type=_path, metavar="DRAFT SOURCE", help=tr("the two files"))
    compare.add_argument("--pairs", type=_path, metavar="FILE", help=tr("a file of DRAFT<tab>SOURCE lines"))
    _add_meaning(compare)
    _add_report(compare)

    cohort = command("cohort", tr("find unusually close pairs among a class's documents"))
    cohort.add_argument(
        "folder", type=_path, metavar="FOLDER", help=tr("one file or subfolder for each student")
    )
    _add_paths(cohort, "--template", "PATH", tr("a prompt or handout, whose text is left out"))
    _add_library(cohort)
    _add_report(cohort, "csv")

    text = command("text", tr("print the text that offsets count in"))
    text.add_argument("file", type=_path, metavar="FILE", help=tr("a draft or a source"))

    serve = command("serve", tr("run the language server"))
    serve.add_argument("--stdio", action="store_true", help=tr("use standard input and output (the default)"))
    return parser


def _add_common(parser: ArgumentParser) -> None:
    # argparse has no public way to name its own groups.
    parser._positionals.title, parser._optionals.title = tr("arguments"), tr("options")
    parser.add_argument("-h", "--help", action="help", help=tr("show this help"))
    _add_language(parser)


def _add_language(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--language", choices=("en", "ja"), default=SUPPRESS, help=tr("default: the system's")
    )


def _add_paths(parser: ArgumentParser, flag: str, metavar: str, summary: str) -> None:
    repeatable = tr("{summary} (may be repeated)", summary=summary)
    parser.add_argument(flag, action="append", default=[], type=_path, metavar=metavar, help=repeatable)


def _add_library(parser: ArgumentParser) -> None:
    _add_paths(parser, "--library", "PATH", tr("a folder of sources, or one source"))
    _add_paths(parser, "--bib", "FILE", tr("a bibliography"))


def _add_meaning(parser: ArgumentParser) -> None:
    summary = tr("also compare meaning, across languages too (downloads 1.1 GB of models once)")
    parser.add_argument("--meaning", action="store_true", help=summary)


def _add_report(parser: ArgumentParser, *more_formats: str) -> None:
    formats = (*_FORMATS, *more_formats)
    parser.set_defaults(formats=formats)
    parser.add_argument("--format", choices=formats, help=tr("default: text, or what the output's name says"))
    parser.add_argument(
        "-o", "--output", type=_path, metavar="FILE", help=tr("write the report to this file")
    )
    parser.add_argument(
        "--anonymise", "--anonymize", action="store_true", help=tr("hide file and folder names")
    )


def _path(word: str) -> Path:
    # Windows shells leave ~ to the program.
    return Path(os.path.realpath(os.path.expanduser(word)))  # noqa: PTH111


class _Version(Action):
    """argparse's own action needs the version in advance, and looking it up is slow."""

    def __call__(self, parser: ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print("tenkyo", version("tenkyo"))
        parser.exit()
