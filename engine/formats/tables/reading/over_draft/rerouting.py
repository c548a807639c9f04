"""An outcome's options, after a table has said where they lead. A condition goes wherever its arrow now does."""

from engine.definition.keys import fold
from engine.definition.spec.process import OptionSpec


def rerouted(options: list[tuple[str, OptionSpec]], paths: list[str]) -> list[OptionSpec]:
    """`options` come with their paths. A table has one cell for all the options with one path."""
    old, new = list(dict.fromkeys(fold(path) for path, _ in options)), list(map(fold, paths))
    cells = _cells_of(old, new)
    placed = [
        (cell, option if new[cell] == fold(path) else option.model_copy(update={"to": paths[cell]}))
        for path, option in options
        if (cell := cells.get(fold(path))) is not None
    ]
    reached = {new[cell] for cell in cells.values()}
    for cell, path in enumerate(new):
        if path not in reached:
            reached.add(path)
            placed.append((cell, OptionSpec(to=paths[cell])))
    first_cells = list(dict.fromkeys(cell for cell, _ in placed))
    if first_cells != sorted(first_cells):
        placed.sort(key=lambda each: each[0])
    return [option for _, option in placed]


def _cells_of(old: list[str], new: list[str]) -> dict[str, int]:
    """For each old path, the cell that still names it, or else the one that took its place."""
    anywhere = {path: cell for cell, path in reversed(list(enumerate(new)))}
    in_place = {path: cell for cell, path in enumerate(old) if new[cell : cell + 1] == [path]}
    cells = {path: anywhere[path] for path in old if path in anywhere} | in_place
    gone = [path for path in old if path not in cells]
    spare = sorted(set(range(len(new))) - set(cells.values()))
    return cells | dict(zip(gone, spare, strict=False))
