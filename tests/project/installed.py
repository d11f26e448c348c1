"""The package as users get it: python -m tests.project.installed

Builds the sdist and, from that, the wheel. Then, outside the checkout, installs each extra alone
from the wheel and from a git URL, and runs its main job.
"""

import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[2]
PACKAGES = ("langchain_ntk", "llamaindex_ntk", "ntk_core")
EXTRAS = ("", "langchain", "agents", "llamaindex", "local", "eval", "xgboost", "all")


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "-q", *map(str, arguments)], check=True)


def check_contents(wheel, sdist):
    tracked = subprocess.check_output(["git", "ls-files", *PACKAGES], cwd=ROOT, text=True).split()
    in_wheel = zipfile.ZipFile(wheel).namelist()
    assert sorted(name for name in in_wheel if ".dist-info/" not in name) == sorted(tracked)
    assert any(name.endswith("LICENSE") for name in in_wheel)
    with tarfile.open(sdist) as archive:
        tops = {name.split("/")[1] for name in archive.getnames()}
    assert {*PACKAGES, "tests", "docs", "LICENSE", "README.md"} <= tops
    assert not tops & {".venv", "build", ".git"}


def main():
    with tempfile.TemporaryDirectory() as folder:
        uv("build", ROOT, "-o", folder)
        wheel, sdist = (next(Path(folder).glob(pattern)) for pattern in ("*.whl", "*.tar.gz"))
        check_contents(wheel, sdist)
        python = Path(folder, "env", "bin", "python")
        for extra in EXTRAS:
            for kind, url in (("wheel", wheel.as_uri()), ("git", f"git+{ROOT.as_uri()}")):
                uv("venv", "--clear", "-p", sys.executable, python.parents[1])
                name = f"ntk-milvus[{extra}]" if extra else "ntk-milvus"
                uv("pip", "install", "--link-mode=copy", "-p", python, f"{name} @ {url}")
                job = Path(__file__).with_name("main_job.py")
                subprocess.run(
                    [python, "-I", job, extra, f"{extra}-{kind}.db"], cwd=folder, check=True
                )
                print(f"{name} from {kind}: works", flush=True)


if __name__ == "__main__":
    main()
