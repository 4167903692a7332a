"""Just enough of the language server protocol to ask rust-analyzer about one file."""

import json
import subprocess


class Client:
    def __init__(self, root, path):
        pipe = subprocess.PIPE
        command = ["rust-analyzer", "--log-file", root / "rust-analyzer.log"]
        self.server = subprocess.Popen(command, cwd=root, stdin=pipe, stdout=pipe)
        self.document, self.text, self.last_id = {"uri": path.as_uri()}, path.read_text(), 0
        options = {
            "checkOnSave": False,
            "cachePriming": {"enable": False},
            "diagnostics": {"experimental": {"enable": True}},
        }
        capabilities = {"experimental": {"serverStatusNotification": True}}
        self.request(
            "initialize", rootUri=root.as_uri(), capabilities=capabilities, initializationOptions=options
        )
        self.send(method="initialized", params={})
        while not self.receive().get("params", {}).get("quiescent"):
            pass
        opened = {**self.document, "languageId": "rust", "version": 0, "text": self.text}
        self.send(method="textDocument/didOpen", params={"textDocument": opened})

    def type(self, text):
        """Replaces the text in the editor, and not on disk."""
        self.text, self.last_id = text, self.last_id + 1
        document = {**self.document, "version": self.last_id}
        change = {"textDocument": document, "contentChanges": [{"text": text}]}
        self.send(method="textDocument/didChange", params=change)

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.server.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.server.stdin.flush()

    def receive(self):
        length = int(self.server.stdout.readline().partition(b":")[2])
        self.server.stdout.readline()
        return json.loads(self.server.stdout.read(length))

    def request(self, method, **params):
        self.last_id += 1
        self.send(id=self.last_id, method=method, params=params or None)
        while "method" in (answer := self.receive()):
            pass
        if "error" in answer:
            raise RuntimeError(answer["error"]["message"])
        return answer["result"]

    def ask(self, method, offset=None, **params):
        """A request about the file, at an offset in its text."""
        if offset is not None:
            *above, line = self.text[:offset].split("\n")
            params["position"] = {"line": len(above), "character": len(line)}
        return self.request("textDocument/" + method, textDocument=self.document, **params)

    def offset(self, position):
        above = self.text.splitlines(keepends=True)[: position["line"]]
        return sum(map(len, above)) + position["character"]

    def renamed(self, offset, name):
        """The file's text after a rename."""
        (change,) = self.ask("rename", offset, newName=name)["documentChanges"]
        text = self.text
        for edit in sorted(change["edits"], key=lambda edit: -self.offset(edit["range"]["start"])):
            start, end = (self.offset(edit["range"][side]) for side in ("start", "end"))
            text = text[:start] + edit["newText"] + text[end:]
        return text

    def close(self):
        self.request("shutdown")
        self.send(method="exit")
        self.server.wait()
