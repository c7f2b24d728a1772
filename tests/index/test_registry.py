import pickle
import subprocess
import sys

import pytest

from hoptrail.index.formats.file import File
from hoptrail.index.formats.registry import DOCUMENT_READERS


@pytest.mark.parametrize("suffix", DOCUMENT_READERS)
def test_each_reader_is_found_after_it_is_sent_to_another_process(suffix):
    read, _ = pickle.loads(pickle.dumps(DOCUMENT_READERS[suffix]))
    try:
        list(read(b"Oslo", File(f"f{suffix}", f"/f{suffix}", f"f{suffix}", named=True)))
    except (ImportError, AttributeError, TypeError):
        raise
    except Exception:  # to most readers, it is a damaged file
        return


def test_no_reader_is_imported_before_a_file_needs_it():
    script = "import sys, hoptrail.index.formats.registry; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    readers = {f"hoptrail.index.formats.{name}" for name in ("pdf", "word", "spreadsheets", "mail", "rst")}
    assert readers.isdisjoint(modules.stdout.split())
