"""Shows a report over several lists on the terminal, without its charts."""

from collections.abc import Iterator

from processor.cli.terminal import table_lines
from processor.model.committee.document import Document
from processor.text.figures import translate_phrases
from processor.text.language import Language


def document_lines(document: Document, say: Language) -> Iterator[str]:
    yield document.federation_name
    yield say.format_value(document.title)
    yield from map(say.format_value, document.sentences)
    for part in document.parts:
        for section in part.sections:
            heading = f"{say.format_value(part.heading)}: {say.format_value(section.heading)}"
            yield from ("", heading, "=" * len(heading))
            yield from map(say.format_value, section.sentences)
            if listing := section.listing:
                yield ""
                yield from table_lines(translate_phrases(listing.table, say), listing.columns, say)
