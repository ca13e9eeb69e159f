"""Drawings as SVG. Shapes carry classes, and `drawing.css` gives them their look."""

import html
from functools import cache
from importlib.resources import files

from fracas.engine import Circle, Drawing, Label, Line, Polygon, Shape
from fracas.engine.blocks import Point
from fracas.reports.document import printable

# Every drawing is scaled to this width, so that line widths and lettering do not depend on its own units.
_WIDTH = 1000
_MARGIN = 6
_SIDE_COLOURS = 12


@cache
def stylesheet() -> str:
    return (files(__package__) / "drawing.css").read_text("utf-8")


def escape(text: str) -> str:
    return html.escape(printable(text))


def standalone(drawing: Drawing) -> str:
    """A whole SVG file."""
    return element(drawing, f"<style>{stylesheet()}</style>") + "\n"


def element(drawing: Drawing, style: str = "") -> str:
    """An `<svg>` element. `data-scale` and `data-height` turn a point on it back into the drawing's own units."""
    scale = _WIDTH / drawing.width
    box = f"{-_MARGIN} {-_MARGIN} {_WIDTH + 2 * _MARGIN} {drawing.height * scale + 2 * _MARGIN:.1f}"
    shapes = "\n".join(_shape(shape, scale, drawing.height) for shape in drawing.shapes)
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" class="drawing" viewBox="{box}" role="img" '
        f'aria-label="{escape(drawing.title)}" data-scale="{scale:g}" data-height="{drawing.height:g}">'
        f"{style}\n{shapes}\n</svg>"
    )


def _shape(shape: Shape, scale: float, height: float) -> str:
    def place(point: Point) -> tuple[str, str]:
        return f"{point[0] * scale:.1f}", f"{(height - point[1]) * scale:.1f}"

    inside = f"<title>{escape(shape.title)}</title>" if shape.title else ""
    match shape:
        case Polygon(points, look) | Line(points, look):
            path = " ".join(",".join(place(point)) for point in points)
            tag, geometry = "polygon" if isinstance(shape, Polygon) else "polyline", f'points="{path}"'
        case Circle(centre, radius, look):
            x, y = place(centre)
            tag, geometry = "circle", f'cx="{x}" cy="{y}" r="{radius * scale:.1f}"'
        case Label(centre, text, size):
            x, y = place(centre)
            tag, geometry = "text", f'x="{x}" y="{y}" font-size="{size * scale:.1f}"'
            inside += escape(text)
    classes: str = "label" if isinstance(shape, Label) else look
    if shape.side is not None:
        classes += f" sided side-{shape.side % _SIDE_COLOURS}"
    name = f' data-name="{escape(shape.name)}"' if shape.name else ""
    return f'<{tag} class="{classes}" {geometry}{name}>{inside}</{tag}>'
