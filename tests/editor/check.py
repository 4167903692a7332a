"""Rename, go-to-definition, completion and diagnostics, through rust-analyzer itself."""

import pathlib
import re
import subprocess
import unittest

from client import Client

HERE = pathlib.Path(__file__).resolve().parent
REPOSITORY = HERE.parent.parent
PACKAGE = REPOSITORY / "target" / "editor"
MAIN = PACKAGE / "src" / "main.rs"
PROGRAM = (HERE / "program.rs").read_text()
MANIFEST = """
[package]
name = "program"
edition = "2024"
[workspace]
[dependencies]
arc-runtime = { path = "../../arc-runtime" }
"""
ACCESSED = ["keeper", "meals", "title", "tired", "contents"]


def uses(name):
    return list(re.finditer(r"\b(set_)?%s\b" % name, PROGRAM))


def is_call(use):
    return PROGRAM[use.end()] == "("


def compiles(text):
    """In a second target, which the editor has not opened."""
    (PACKAGE / "examples").mkdir(exist_ok=True)
    (PACKAGE / "examples" / "renamed.rs").write_text(text)
    command = ["cargo", "check", "--example", "renamed"]
    return subprocess.run(command, cwd=PACKAGE, capture_output=True).returncode == 0


class Editor(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        MAIN.parent.mkdir(parents=True, exist_ok=True)
        MAIN.write_text(PROGRAM)
        (PACKAGE / "Cargo.toml").write_text(MANIFEST)
        (PACKAGE / "Cargo.lock").write_text((REPOSITORY / "Cargo.lock").read_text())
        assert compiles(PROGRAM)
        cls.client = Client(PACKAGE, MAIN)
        cls.addClassCleanup(cls.client.close)

    def setUp(self):
        self.client.type(PROGRAM)

    def offered(self, old, new):
        """The completions at the `|` of `new`, once that has replaced `old`."""
        text = PROGRAM.replace(old, new, 1)
        self.client.type(text.replace("|", ""))
        items = self.client.ask("completion", text.index("|"))["items"]
        return {re.match(r"[.\w]*", item["label"])[0] for item in items}

    def test_a_correct_program_has_no_diagnostics(self):
        # The experimental diagnostics, which are on, cannot infer a bare `None` in a setter.
        self.client.type(PROGRAM.replace("(None)", "(None::<&Animal>)"))
        self.assertEqual(self.client.ask("diagnostic")["items"], [])

    def test_every_use_leads_to_its_declaration_alone(self):
        for name in ACCESSED + ["legs", "feed", "born", "dishes"]:
            declaration, *others = uses(name)
            for use in others:
                with self.subTest(name=name, offset=use.start()):
                    found = self.client.ask("definition", use.start())
                    places = {self.client.offset(each["range"]["start"]) for each in found}
                    self.assertEqual(places, {declaration.start()})

    def test_a_rename_is_whole_from_anywhere_but_an_accessor(self):
        for name in ACCESSED + ["legs", "feed", "born", "dishes", "Bowl", "Source", "Menu"]:
            whole = re.sub(r"\b(set_)?%s\b" % name, r"\1Renamed", PROGRAM)
            for use in uses(name):
                if not (name in ACCESSED and is_call(use)):
                    with self.subTest(name=name, offset=use.start()):
                        self.assertEqual(self.client.renamed(use.start(), "Renamed"), whole)

    def test_a_rename_from_an_accessor_is_whole_or_does_not_compile(self):
        for name in ACCESSED:
            whole = re.sub(r"\b(set_)?%s\b" % name, r"\1renamed", PROGRAM)
            for use in filter(is_call, uses(name)):
                with self.subTest(name=name, offset=use.start()):
                    text = self.client.renamed(use.start(), (use[1] or "") + "renamed")
                    self.assertEqual(compiles(text), text == whole)

    def test_a_rename_does_not_make_a_shorthand_take_another_variable(self):
        text = self.client.renamed(uses("age")[0].start(), "years")
        self.assertIn("meals: 0, age }", text)
        self.assertTrue(compiles(text.replace("meals: 0, age }", "meals: 0, years: age }")))

    def test_completion_offers_members_and_nothing_hidden_or_forbidden(self):
        for old, new, wanted in [
            ("dog.legs", "dog.l|", {"legs", "title", "set_keeper", "is_tired", "feed"}),
            ("self.legs", "self.l|", {"legs", "keeper", "set_meals"}),
            ("Animal::born", "Animal::b|", {"born"}),
            ("bowl.contents()", "bowl.c|", {"contents", "set_contents"}),
            ("menu.dishes()", "menu.d|", {"dishes"}),
            ("tired: false,", "ti|,", {"tired"}),
            ("legs: years.min(4),", "le|,", {"legs"}),
            ("Strong::<kennel::Bowl<u8>>", "Strong::<kennel::B|>", {"Bowl", "Dog"}),
        ]:
            with self.subTest(new):
                offered = self.offered(old, new)
                self.assertLessEqual(wanted, offered)
                unwanted = r"__|arc_|two_dots|^(retain|release|autorelease|retain_count|dealloc)$|secret"
                self.assertEqual({label for label in offered if re.search(unwanted, label)}, set())


unittest.main()
