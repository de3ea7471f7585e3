"""`html2rdf explain`: showing what each step of a pipeline found, and why a step found nothing.

A `Trace` records a run. `outline_rows` turns the trace into rows, and `draw` formats the rows
as text.
"""

from html2rdf.authoring.explain.clues import Clues
from html2rdf.authoring.explain.drawing import draw
from html2rdf.authoring.explain.outline import OutlineRow, outline_rows
from html2rdf.authoring.explain.trace import Trace

__all__ = ["Clues", "OutlineRow", "Trace", "draw", "outline_rows"]
