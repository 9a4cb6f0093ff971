"""What a reader found in a document, in a form that is easy to compare."""


def numbers(document):
    return [(each.line(number.start), number.text) for each in document.sentences for number in each.numbers]


def figures(table):
    """Each number of the cells that hold figures, with its line and whether it is bold."""
    cells = [cell for row in table.rows for cell in row.cells if cell.is_figure]
    return [(number.line, number.quantity.text, number.is_bold) for cell in cells for number in cell.numbers]
