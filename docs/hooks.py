"""For MkDocs: a page may link to a file elsewhere in the repository, and the site gets a copy."""

import re
from pathlib import Path

from mkdocs.structure.files import File

DOCS = Path(__file__).parent
OUTSIDE = re.compile(r"\]\(\.\./([^)]+)\)")


def on_files(files, config):
    for path in {path for page in DOCS.glob("*.md") for path in OUTSIDE.findall(page.read_text())}:
        source = str(DOCS.parent / path)
        files.append(File.generated(config, f"repository/{path}.txt", abs_src_path=source))


def on_page_markdown(markdown, **_):
    return OUTSIDE.sub(r"](repository/\1.txt)", markdown)
