"""Prints a page as a parser sees it: each tag with its attributes, and each text, on a line.

Fails unless the page is UTF-8, and closes its elements in order.
"""

import sys
from html.parser import HTMLParser
from pathlib import Path


class Outline(HTMLParser):
    open_tags = []

    def handle_starttag(self, tag, attributes):
        print("tag", tag, *(f"{name}={value}" for name, value in attributes))
        if tag != "meta":
            self.open_tags.append(tag)

    def handle_endtag(self, tag):
        assert self.open_tags.pop() == tag

    def handle_data(self, text):
        if text.strip() and self.open_tags[-1] != "style":
            print("text", ascii(text.strip())[1:-1])


Outline().feed(Path(sys.argv[1]).read_text(encoding="utf-8"))
assert not Outline.open_tags
