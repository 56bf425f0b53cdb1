"""One document model, and the writers that it feeds."""

# The format that a file's ending implies.
FORMATS = {".txt": "text"} | {
    f".{form}": form for form in ("json", "md", "html", "tex", "pdf", "docx")
}
