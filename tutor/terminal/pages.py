"""Fitting a lesson to the height of the screen, so that nothing scrolls away unread."""

from collections.abc import Iterator
from dataclasses import replace

from tutor.documents.model import Block, Document, Heading, Plot
from tutor.documents.text import TextWriter

# The plot heights worth having, and the least that can still be read.
_TALLEST, _GOOD, _LEAST = 20, 14, 11


def _untitled(block: Block) -> Block:
    """The axes say enough, as long as simulated data are still called so."""
    if not isinstance(block, Plot):
        return block
    label = ", simulated" * ("simulated" in block.title)
    return replace(block, title="", x_label=block.x_label + label)


def _fitted(blocks: Document, writer: TextWriter, rows: int, tight: bool) -> str | None:
    """Plots take the room that is left. A `tight` page may also give up its blank lines."""
    plots = sum(isinstance(block, Plot) for block in blocks)
    words = writer([block for block in blocks if not isinstance(block, Plot)], "\n")
    used, gaps = len(words.splitlines()), len(blocks) - 1
    for gap, least in [("\n\n", _GOOD), ("\n", _LEAST)][: 1 + tight]:
        room = rows - used - gaps * (gap == "\n\n")
        if room >= least * plots:
            height = min(_TALLEST, room // (plots or 1))
            shown = map(_untitled, blocks) if gap == "\n" else blocks
            return replace(writer, plot_height=height)(shown, gap)
    return None


def _sections(document: Document) -> Iterator[Document]:
    starts = [i for i, block in enumerate(document) if isinstance(block, Heading) or not i]
    for start, end in zip(starts, [*starts[1:], len(document)], strict=False):
        yield document[start:end]


def pages(document: Document, writer: TextWriter, rows: int) -> Iterator[str]:
    """A page ends before a heading where it can, and otherwise between blocks."""
    if whole := _fitted(document, writer, rows, tight=False):
        yield whole
        return
    for section in _sections(document):
        # The last page holds the question, so it is filled first.
        found: list[str] = []
        while section:
            tails = ((i, _fitted(section[i:], writer, rows, True)) for i in range(len(section)))
            start, text = next((pair for pair in tails if pair[1]), (len(section) - 1, None))
            found.insert(0, text or writer(section[start:]))
            section = section[:start]
        yield from found
