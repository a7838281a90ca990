"""A draft of the report as a file that needs no other, or as a document for Qt to show."""

import io
from base64 import b64encode
from html import escape

from PySide6.QtCore import QBuffer, QEventLoop, QMarginsF, QSizeF, QUrl
from PySide6.QtGui import QFont, QImage, QPageLayout, QPageSize, QPdfWriter, QTextDocument

from knn_gui.language import current_language
from knn_gui.ui.charts.files import as_picture
from knn_gui.ui.report.page import CHART_WIDTH, Draft

INK, PAPER, MUTED, LINE, SHADE = "#1b1e23", "#ffffff", "#626a7d", "#dcdfe4", "#f1f2f4"
# Qt knows only this much of CSS.
COMMON_STYLE = f"""
body {{ color: {INK} }} .date {{ color: {MUTED} }}
table {{ border-collapse: collapse; margin-top: 12px; margin-bottom: 12px }}
th, td {{ border-bottom: 1px solid {LINE}; padding: 2px 10px; text-align: left }}
pre, .notes {{ background: {SHADE}; white-space: pre-wrap }}
"""
BROWSER_STYLE = f"""
body {{ font: 15px/1.5 system-ui, sans-serif; max-width: 56em; margin: 2em auto; padding: 0 1em; background: {PAPER};
       overflow-wrap: anywhere }}
h1 {{ margin-bottom: 0 }} table {{ display: block; overflow-x: auto; overflow-wrap: normal }}
img {{ max-width: 100% }} pre, .notes {{ padding: 1em }}
"""
MARGIN_MM, DOTS_PER_INCH = 20, 96


def as_html(draft: Draft) -> bytes:
    head = f'<meta charset="utf-8"><title>{escape(draft.title)}</title><style>{COMMON_STYLE}{BROWSER_STYLE}</style>'
    language, body = current_language().replace("_", "-"), draft.body(_png_address, CHART_WIDTH)
    page = f'<!doctype html>\n<html lang="{language}"><head>{head}</head><body>\n{body}\n</body></html>\n'
    return page.encode(errors="replace")


def _png_address(image: QImage) -> str:
    """By Pillow, since Qt would hold Python's lock, and so the window, while it compresses."""
    file = io.BytesIO()
    as_picture(image).save(file, "PNG")
    return f"data:image/png;base64,{b64encode(file.getvalue()).decode()}"


def as_pdf(draft: Draft, letters: QFont) -> bytes:
    """On A4. It may run on a worker."""
    QEventLoop()  # The layout starts timers, for which this gives the thread a dispatcher.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(draft.title)
    writer.setResolution(DOTS_PER_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(*[MARGIN_MM] * 4), QPageLayout.Unit.Millimeter)
    document, room = QTextDocument(), writer.pageLayout().paintRectPixels(DOTS_PER_INCH).size()
    document.documentLayout().setPaintDevice(writer)
    document.setDefaultFont(letters)
    document.setPageSize(QSizeF(room))
    fill_document(document, draft, room.width() - 10)
    document.print_(writer)
    return bytes(buffer.data().data())


def fill_document(document: QTextDocument, draft: Draft, chart_width: int) -> None:
    def address_of(image: QImage) -> str:
        address = f"chart:{image.cacheKey()}"
        document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(address), image)
        return address

    document.setDefaultStyleSheet(COMMON_STYLE)
    document.setHtml(f"<body>{draft.body(address_of, chart_width)}</body>")
