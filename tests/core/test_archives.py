import struct
import tracemalloc
import zipfile

import pytest

from tablekeeper.core.archives import ArchiveTooLarge, BadArchive, open_archive
from tablekeeper.core.files import MEGABYTE


def write_liar(path, method, name):
    """Its one member says that it has 100 bytes, and unpacks to 30 MB."""
    with zipfile.ZipFile(path, "w", method) as archive:
        archive.writestr(name, bytes(30 * MEGABYTE))
    path.write_bytes(path.read_bytes().replace(struct.pack("<I", 30 * MEGABYTE), struct.pack("<I", 100)))


@pytest.mark.parametrize("method", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_member_that_lies_about_its_size_takes_no_memory(tmp_path, method):
    write_liar(tmp_path / "liar.zip", method, "member")
    tracemalloc.start()
    try:
        with pytest.raises(BadArchive), open_archive(tmp_path / "liar.zip", MEGABYTE) as archive:
            archive.read("member")
        peak_bytes = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak_bytes < 5 * MEGABYTE


def test_an_endless_table_of_contents_is_not_read(tmp_path):
    end = struct.pack("<4s4H2IH", b"PK\5\6", 0, 0, 1, 1, 5 * MEGABYTE, 0, 0)
    (tmp_path / "long.zip").write_bytes(bytes(5 * MEGABYTE) + end)
    with pytest.raises(ArchiveTooLarge), open_archive(tmp_path / "long.zip", 100 * MEGABYTE):
        pass
