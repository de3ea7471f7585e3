"""Turning the elements that the user picks in the studio into a rule in the pipeline's text."""

from html2rdf.studio.picking.offers import Picker
from html2rdf.studio.picking.plans import Pick

__all__ = ["Pick", "Picker"]
