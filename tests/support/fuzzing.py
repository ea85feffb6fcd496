"""Start a fuzzer from seeds that the code makes, so that no corpus is kept in the repository."""

import sys
from pathlib import Path

import atheris

from support.models import ROOT


def run(test_one_input, seeds):
    """Fuzz until libFuzzer's arguments say to stop. Later runs go on from what this one finds."""
    corpus = ROOT / ".pytest_cache" / "corpus" / Path(sys.argv[0]).stem
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    atheris.Setup([*sys.argv, "-max_len=4096", str(corpus)], test_one_input)
    atheris.Fuzz()
