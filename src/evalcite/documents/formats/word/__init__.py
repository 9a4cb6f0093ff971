"""Read a Word document as it stands once its changes are accepted. A line is a paragraph."""

from evalcite.documents.formats.office.package import office_format
from evalcite.documents.formats.word.body import read

FORMAT = office_format((".docx", ".docm"), "word/", read)
