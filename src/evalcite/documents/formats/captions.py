"""Give the tables of a float or a figure their captions."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from evalcite.documents.blocks import Block, DataTable, Paragraph


def with_captions(blocks: Sequence[Block], captions: Collection[int]) -> list[Block]:
    """The blocks of one float, in which captions stand either all before their tables or all after.

    `captions` holds the `id` of each paragraph that is one.
    """
    parts = [block for block in blocks if id(block) in captions or isinstance(block, DataTable)]
    titles: dict[int, Paragraph] = {}
    title = None
    for block in parts if parts and id(parts[0]) in captions else reversed(parts):
        if isinstance(block, Paragraph):
            title = block
        elif title and not block.title:
            titles[id(block)] = title
    used = set(map(id, titles.values()))
    return [
        replace(block, caption=titles[id(block)].text, title=titles[id(block)])
        if isinstance(block, DataTable) and id(block) in titles
        else block
        for block in blocks
        if id(block) not in used
    ]
