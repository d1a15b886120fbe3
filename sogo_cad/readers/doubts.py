"""What is wrong with a photograph. The answer is cached, so a rebuild loads no imaging library."""

from pathlib import Path

from sogo_cad.cache import ByteCache
from sogo_cad.problems import InputError
from sogo_cad.readers.files import checksum, kind_of


def refuse_unclear(path: Path | None, cache: ByteCache) -> None:
    """A photograph that shows no subject, as it is brought in. A stored design must still build."""
    if fault := _examined(path, cache)[0]:
        raise InputError(f"{path} {fault}")


def doubts_about(path: Path | None, cache: ByteCache) -> tuple[str, ...]:
    return tuple(f"{path.name} {said}" for said in _examined(path, cache) if path and said)


def _examined(path: Path | None, cache: ByteCache) -> list[str]:
    if path is None or not path.is_file() or kind_of(path) not in ("png", "svg"):
        return ["", ""]

    def examine() -> list[str]:
        from sogo_cad.readers.picture import fault_and_doubt
        from sogo_cad.readers.stripping import StrippedFile

        return list(fault_and_doubt(StrippedFile(path, cache)))

    return list(cache.json(("photograph", checksum(path)), examine))
