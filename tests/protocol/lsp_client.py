"""A small editor for tests and benchmarks: it runs the real server, and shares none of its code."""

import json
import os
import re
import subprocess
import sys
import threading
import time
from itertools import count
from pathlib import Path

BUSY = ("indexing", "checking")
CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
CLIENT_COMMANDS = ["tenkyo.sideBySide", "tenkyo.findSource", "tenkyo.addLibrary"]


class RequestFailed(Exception):
    pass


def position(text, offset, encoding="utf-16"):
    lines = re.split(r"\r\n|\r|\n", text[:offset])
    codec, size = CODECS[encoding]
    return {"line": len(lines) - 1, "character": len(lines[-1].encode(codec, "surrogatepass")) // size}


def offset(text, place, encoding="utf-16"):
    starts = [0, *(end.end() for end in re.finditer(r"\r\n|\r|\n", text))]
    if place["line"] >= len(starts):
        return len(text)
    start = starts[place["line"]]
    codec, size = CODECS[encoding]
    before = text[start:].encode(codec, "surrogatepass")[: place["character"] * size]
    return start + len(before.decode(codec, "surrogatepass"))


class Client:
    """With `rich` it is like VS Code with the extension, and without like an editor that has plain LSP."""

    def __init__(
        self,
        folders,
        cache,
        *,
        rich=True,
        encoding="utf-16",
        locale="en",
        prelude="",
        without=(),
        patience=90,
        meaning=False,
    ):
        self.encoding, self.patience = encoding, patience
        self.texts, self.versions, self.messages = {}, {}, []
        self.choose = lambda actions: None
        self._ids, self._arrived, self._writing = count(1), threading.Condition(), threading.Lock()
        Path(cache).mkdir(parents=True, exist_ok=True)
        self.log = Path(cache) / f"server-{id(self)}.log"
        start = (
            ["-c", f"{prelude}\nimport tenkyo.cli\ntenkyo.cli.run(['serve'])"]
            if prelude
            else ["-m", "tenkyo", "serve"]
        )
        with self.log.open("wb") as log:
            self.process = subprocess.Popen(
                [sys.executable, *start],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                cwd=cache,
                env=os.environ | {"TENKYO_CACHE_DIR": str(cache)},
            )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        capabilities = {
            "general": {"positionEncodings": [encoding]},
            "window": {"workDoneProgress": True, "showDocument": {"support": True}},
            "workspace": {"applyEdit": True, "workspaceEdit": {"documentChanges": True}},
            "textDocument": {"hover": {"contentFormat": ["markdown", "plaintext"]}},
        }
        if rich:
            capabilities["general"]["markdown"] = {"parser": "marked", "allowedTags": ["mark", "ins"]}
        self.initialized = self.request(
            "initialize",
            processId=os.getpid(),
            rootUri=None,
            locale=locale,
            workspaceFolders=[{"uri": folder.as_uri(), "name": folder.name} for folder in folders] or None,
            capabilities={name: part for name, part in capabilities.items() if name not in without},
            initializationOptions={"clientCommands": CLIENT_COMMANDS, "meaning": meaning} if rich else None,
        )
        self.notify("initialized")

    def _read(self):
        stream = self.process.stdout
        while header := stream.readline():
            length = int(re.fullmatch(rb"Content-Length: (\d+)\r\n", header)[1])
            while stream.readline().strip():
                pass
            message = json.loads(stream.read(length)) | {"at": time.perf_counter()}
            if "id" in message and "method" in message:
                self._send(
                    {"id": message["id"], "result": self._answer(message["method"], message["params"])}
                )
            with self._arrived:
                self.messages.append(message)
                self._arrived.notify_all()

    def _answer(self, method, params):
        if method == "window/showMessageRequest":
            return self.choose(params["actions"])
        return {"window/showDocument": {"success": True}, "workspace/applyEdit": {"applied": True}}.get(
            method
        )

    def _send(self, message):
        body = json.dumps({"jsonrpc": "2.0"} | message).encode()
        with self._writing:
            self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            self.process.stdin.flush()

    def notify(self, method, **params):
        self._send({"method": method, "params": params})

    def request(self, method, **params):
        id, since = next(self._ids), len(self.messages)
        self._send({"id": id, "method": method, "params": params or None})
        response = self.wait(lambda message: message.get("id") == id and "method" not in message, since)
        if "error" in response:
            raise RequestFailed(response["error"]["message"])
        return response["result"]

    def wait(self, wanted, since=0):
        """The first message from number `since` on that is wanted."""
        deadline = time.monotonic() + self.patience
        with self._arrived:
            while True:
                for message in self.messages[since:]:
                    if wanted(message):
                        return message
                since = len(self.messages)
                self._arrived.wait(1)
                if time.monotonic() > deadline or (
                    self.process.poll() is not None and not self._reader.is_alive()
                ):
                    raise TimeoutError(f"{self.messages[-3:]}\n{self.log.read_text()}")

    def sent(self, method, uri=None):
        found = (message["params"] for message in list(self.messages) if message.get("method") == method)
        return [params for params in found if uri is None or params["uri"] == uri]

    def until(self, condition):
        deadline = time.monotonic() + self.patience
        while not condition():
            assert time.monotonic() < deadline, f"{self.messages[-3:]}\n{self.log.read_text()}"
            time.sleep(0.02)

    def open(self, file, text=None, language="markdown", wait=True):
        uri = file if isinstance(file, str) else file.as_uri()
        self.texts[uri] = file.read_bytes().decode() if text is None else text
        self.versions[uri] = self.versions.get(uri, 0) + 1
        item = {"uri": uri, "languageId": language, "version": self.versions[uri], "text": self.texts[uri]}
        self.notify("textDocument/didOpen", textDocument=item)
        if wait:
            self.settle(uri)
        return uri

    def change(self, uri, text, wait=True):
        self.texts[uri] = text
        self.send_changes(uri, [{"text": text}], wait)

    def edit(self, uri, edits, wait=True):
        """Replace each (start, end, text) in turn, and send only that."""
        changes = []
        for start, end, new in edits:
            text = self.texts[uri]
            place = {"start": position(text, start, self.encoding), "end": position(text, end, self.encoding)}
            changes.append({"range": place, "text": new})
            self.texts[uri] = text[:start] + new + text[end:]
        self.send_changes(uri, changes, wait)

    def send_changes(self, uri, changes, wait):
        self.versions[uri] += 1
        document = {"uri": uri, "version": self.versions[uri]}
        self.changed_at = time.perf_counter()
        self.notify("textDocument/didChange", textDocument=document, contentChanges=changes)
        if wait:
            self.settle(uri)

    def settle(self, uri):
        """Wait for the whole check of the latest version."""
        marked = self.wait(lambda message: self.publishes(message, uri))
        since = next(n for n in reversed(range(len(self.messages))) if self.messages[n] is marked)
        return self.wait(
            lambda message: (
                message.get("method") == "tenkyo/status"
                and message["params"]["uri"] == uri
                and message["params"]["state"] not in BUSY
            ),
            since,
        )

    def publishes(self, message, uri):
        if message.get("method") != "textDocument/publishDiagnostics":
            return False
        return (message["params"]["uri"], message["params"].get("version")) == (uri, self.versions[uri])

    def marks(self, uri):
        return self.sent("textDocument/publishDiagnostics", uri)[-1]["diagnostics"]

    def codes(self, uri):
        return [mark["code"] for mark in self.marks(uri)]

    def status(self, uri):
        return self.sent("tenkyo/status", uri)[-1]

    def span(self, text, range):
        return offset(text, range["start"], self.encoding), offset(text, range["end"], self.encoding)

    def covered(self, text, range):
        return text[slice(*self.span(text, range))]

    def at(self, uri, words):
        """The position just inside the first occurrence of `words`."""
        return position(self.texts[uri], self.texts[uri].index(words) + 1, self.encoding)

    def ask(self, method, uri, words):
        return self.request(f"textDocument/{method}", textDocument={"uri": uri}, position=self.at(uri, words))

    def hover(self, uri, words):
        return (self.ask("hover", uri, words) or {"contents": {"value": None}})["contents"]["value"]

    def actions(self, uri, words):
        here = self.at(uri, words)
        arguments = {"range": {"start": here, "end": here}, "context": {"diagnostics": []}}
        return self.request("textDocument/codeAction", textDocument={"uri": uri}, **arguments) or []

    def command(self, name, argument):
        return self.request("workspace/executeCommand", command=name, arguments=[argument])

    def perform(self, action):
        if "edit" in action:
            self.apply(action["edit"])
        if "command" in action:
            self.command(action["command"]["command"], *action["command"]["arguments"])

    def apply(self, edit):
        """Edit open drafts in their buffers, and other files on disk."""
        changes = {part["textDocument"]["uri"]: part["edits"] for part in edit.get("documentChanges", ())}
        for uri, edits in sorted(
            (changes | edit.get("changes", {})).items(), key=lambda c: c[0] in self.texts
        ):
            text = self.texts[uri] if uri in self.texts else file_of(uri).read_bytes().decode()
            spans = [(self.span(text, each["range"]), n, each["newText"]) for n, each in enumerate(edits)]
            for (start, end), _, new in sorted(spans, reverse=True):
                text = text[:start] + new + text[end:]
            if uri in self.texts:
                self.change(uri, text)
            else:
                file_of(uri).write_bytes(text.encode())

    def close(self):
        try:
            if self.process.poll() is None:
                self.request("shutdown")
                self._send({"method": "exit"})
            return self.process.wait(10)
        finally:
            self.process.kill()
            self._reader.join(10)
            self.process.stdin.close()
            self.process.stdout.close()


def file_of(uri):
    from urllib.parse import urlparse
    from urllib.request import url2pathname

    return Path(url2pathname(urlparse(uri).path))
