"""From the elements that the user picks to a rule in the pipeline's text."""

from html2rdf.studio.picking.offers import Picker
from html2rdf.studio.picking.plans import Pick

__all__ = ["Pick", "Picker"]
