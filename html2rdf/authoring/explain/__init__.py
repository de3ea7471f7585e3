"""What each step of a pipeline gave, and why one gave nothing."""

from html2rdf.authoring.explain.clues import Clues
from html2rdf.authoring.explain.drawing import draw
from html2rdf.authoring.explain.outline import Row, outline
from html2rdf.authoring.explain.trace import Trace

__all__ = ["Clues", "Row", "Trace", "draw", "outline"]
