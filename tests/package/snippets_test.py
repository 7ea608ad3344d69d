"""Each block of C or C++ in the manual is a run of lines from a compiled example."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]


def unindented(code: str) -> str:
    return "\n" + "".join(line.strip() + "\n" for line in code.splitlines())


class Snippets(unittest.TestCase):
    def test_come_from_the_examples(self) -> None:
        pages = "".join(
            page.read_text() for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]
        )
        for language in ("c", "cpp"):
            examples = ROOT.glob(f"examples/{language}/*.{language}")
            code = "".join(unindented(example.read_text()) for example in examples)
            snippets = re.findall(
                rf"^```{language}\n(.*?)^```", pages, re.DOTALL | re.MULTILINE
            )
            self.assertTrue(snippets)
            self.assertEqual([s for s in snippets if unindented(s) not in code], [])
