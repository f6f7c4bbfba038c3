"""A folder of results: pictures, and results.jsonl with a line for each frame."""

import json
from collections.abc import Mapping
from itertools import count
from pathlib import Path
from typing import Any

from PIL import Image

from ustk.folders import new_file
from ustk.runtimes.errors import BadInput

INDEX = "results.jsonl"

Result = dict[str, Any]


class ResultFolder:
    """Running a frame again replaces that frame's results. No other file is ever overwritten."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._index = folder, folder / INDEX
        self._results: dict[tuple[str, int], Result] = {}
        if self._index.exists():
            self._read_index()

    def _read_index(self) -> None:
        try:
            with self._index.open(encoding="utf-8") as lines:
                for result in map(json.loads, lines):
                    names = {layer: Path(name).name for layer, name in result["pictures"].items()}
                    self._results[result["source"], result["frame"]] = result | {"pictures": names}
        except (ValueError, KeyError, TypeError, AttributeError):
            raise BadInput(
                f"{self._index} was not written by ustk run. Move it, or write elsewhere with -o."
            ) from None

    def pictures(self) -> set[Path]:
        """The files that earlier runs wrote."""
        folder = self._folder.resolve()
        return {folder / name for r in self._results.values() for name in r["pictures"].values()}

    def add(self, source: Path, result: Result, layers: Mapping[str, Image.Image]) -> Result:
        key = (str(source.resolve()), result["frame"])
        names = self._results.get(key, {}).get("pictures", {})
        if names.keys() != layers.keys():
            page = f".{result['frame']:04d}" if result["frame"] else ""
            names = self._free_names(source.stem + page, layers)
        for layer, picture in layers.items():
            picture.save(self._folder / names[layer], "PNG", compress_level=1)
        result = self._results[key] = result | {"source": key[0], "pictures": names}
        with self._index.open("a", encoding="utf-8") as lines:
            lines.write(json.dumps(result) + "\n")
        return result

    def _free_names(self, stem: str, layers: Mapping[str, Image.Image]) -> dict[str, str]:
        stems = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
        options = ({layer: f"{stem}.{layer}.png" for layer in layers} for stem in stems)
        return next(
            names
            for names in options
            if not any((self._folder / name).exists() for name in names.values())
        )

    def close(self) -> None:
        """Drop the lines that newer ones replaced."""
        with new_file(self._index) as draft, draft.open("w", encoding="utf-8") as lines:
            lines.writelines(json.dumps(result) + "\n" for result in self._results.values())
