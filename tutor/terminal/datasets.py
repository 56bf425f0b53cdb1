"""What `tutor data` shows."""

import csv
import io

from tutor.data.adding import Added
from tutor.data.catalogue import as_name, built_in_names, example, load
from tutor.data.records import title
from tutor.data.sources import Sample, Source
from tutor.data.store import added_names, recall
from tutor.data.study import Variable
from tutor.documents.model import Document, Heading, Paragraph, Table
from tutor.errors import InputError


def listing() -> Document:
    added = {name: _added(name) for name in added_names()}
    lecture, others = [], []
    for name in built_in_names():
        entry = example(name)
        if entry.summary:
            rows = "rows attached" if name in added else "summary only"
            lecture.append((name, f"{entry.summary['n']:>3}", f"{entry.study.shows}; {rows}"))
        else:
            others.append((name, f"{_size(load(name, attached=False)):>3}", entry.study.shows))
    own = tuple((name, *about) for name, about in added.items() if about)
    return [
        Table(("example", "  n", "what it shows"), (*lecture, *others), numeric=False),
        *([Table(("your data", "n", "Y against X"), own, numeric=False)] if own else []),
        Paragraph("Try: tutor data ducks, tutor solve ducks, or tutor data add FILE"),
    ]


def _added(name: str) -> tuple[str, str] | None:
    """Its size and its columns, or nothing for rows that are listed with their summary."""
    try:
        records, attached = recall(name)
        size = _size(records.sample(None, None))
    except InputError:
        return "?", f"cannot be read: see tutor data {name}"
    x, y = (column.variable.name for column in records.columns[:2])
    about, room = f"{y} against {x}", max(20, 66 - len(name))
    return None if attached else (f"{size:,}", about[:room] + "…" * (len(about) > room))


def _size(source: Source) -> int:
    return len(source.x) if isinstance(source, Sample) else int(source.figures["n"])


def description(word: str, x: str | None, y: str | None) -> Document:
    source = load(word, x, y)
    study, name = source.study, as_name(word)
    facts = [
        _about("X", study.x),
        _about("Y", study.y),
        f"n = {_size(source):,}",
        study.design and f"Design: {study.design}",
        study.shows and f"Shows: {study.shows}",
        study.source and f"Source: {study.source}",
        study.licence and f"Licence: {study.licence}",
    ]
    if name in added_names() and (others := recall(name)[0].columns)[2:]:
        facts.append(f"Columns: {', '.join(title(column.variable) for column in others)}")
    said = [study.story, "\n".join(filter(None, facts)), study.provenance]
    if not isinstance(source, Sample):
        said.append(
            "Only the summary is built in. If you have the rows, from your course or the "
            "textbook, attach them for plots and checks: tutor data add FILE_OR_URL"
        )
    return [Heading(study.title or word), *(Paragraph(text) for text in said if text)]


def _about(role: str, variable: Variable) -> str:
    span = " to ".join(f"{end:.6g}" for end in variable.span or ())
    fitted = f"; fitted as {variable.label}" * bool(variable.transform)
    return f"{role}: {title(variable)}{f', from {span}' * bool(span)}{fitted}"


def as_csv(word: str, x: str | None, y: str | None) -> str:
    source = load(word, x, y)
    if not isinstance(source, Sample):
        raise InputError(f"{word} is a summary with no rows. Attach them with tutor data add FILE.")
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    # A spreadsheet would run a name that starts like a formula.
    names = (title(variable) for variable in (source.study.x, source.study.y))
    writer.writerow("'" * (name[0] in "=+-@") + name for name in names)
    writer.writerows(zip(source.raw_x.tolist(), source.raw_y.tolist(), strict=True))
    return text.getvalue()


def receipt(added: Added) -> Document:
    name = added.names[0]
    said = [added.sample.study.provenance]
    if name != added.summary:
        said.append(f"Kept as {name}. Try: tutor solve {name}")
    if added.summary:
        said.append(
            f"These rows match the summary {added.summary}, and are now attached to it.\n"
            f"Try: tutor diagnose {added.summary}"
        )
    return [Paragraph(text) for text in said]
