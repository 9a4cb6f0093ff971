"""Read the members of a zip archive, zstd included, without unpacking more than it declares."""

import copy
import io
import zipfile
import zlib

import zstandard

from evalcite.core.errors import InputError
from evalcite.core.language import worded

MOST_MEMBER_BYTES = 500_000_000
MOST_BYTES = 20_000_000_000
MOST_RATIO = 500
_ALWAYS_ALLOWED_BYTES = 50_000_000
_ZSTD = 93
_DAMAGE = (zipfile.BadZipFile, zlib.error, zstandard.ZstdError, EOFError, OSError, RuntimeError, ValueError)


class ZipArchive:
    def __init__(self, data: bytes, name: str, remedy: str) -> None:
        """`remedy` says what to do with a sound archive that is too large."""
        self.name = name
        try:
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        except _DAMAGE:
            raise self._damaged() from None
        # A member that was written again comes later, and is the one that counts.
        self.members = {member.filename: member for member in self._zip.infolist()}
        sizes = [member.file_size for member in self.members.values()]
        allowed = min(MOST_BYTES, max(_ALWAYS_ALLOWED_BYTES, MOST_RATIO * len(data)))
        if sum(sizes) > allowed or max(sizes, default=0) > MOST_MEMBER_BYTES:
            message = worded(
                f"the archive is too large: its {len(data):,} bytes unpack to {sum(sizes):,}.",
                f"压缩包过大：{len(data):,} 字节解压后达 {sum(sizes):,} 字节。",
            )
            raise InputError(f"{message} {remedy}", name)

    def read(self, name: str) -> bytes:
        member = self.members[name]
        try:
            if member.compress_type == _ZSTD:
                data = self._read_zstd(member)
            elif member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                data = self._zip.open(member).read(member.file_size)
            else:
                raise self._damaged()
        except _DAMAGE:
            raise self._damaged() from None
        if zlib.crc32(data) != member.CRC:
            raise self._damaged()
        return data

    def _read_zstd(self, member: zipfile.ZipInfo) -> bytes:
        # Before Python 3.14 zipfile has no zstd, so it is asked for the bytes as they are stored.
        raw = copy.copy(member)
        raw.compress_type, raw.file_size = zipfile.ZIP_STORED, member.compress_size
        del raw.CRC
        packed = self._zip.open(raw).read()
        return (
            zstandard.ZstdDecompressor().stream_reader(packed, read_across_frames=True).read(member.file_size)
        )

    def _damaged(self) -> InputError:
        return InputError(
            worded(
                "the archive is damaged or cut short. Copy or produce it again.",
                "压缩包已损坏或不完整。请重新复制或生成。",
            ),
            self.name,
        )
