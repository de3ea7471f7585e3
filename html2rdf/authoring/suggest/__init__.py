"""Proposing rules and whole pipelines from the pages themselves."""

from html2rdf.authoring.suggest.pipeline import suggest_pipeline
from html2rdf.authoring.suggest.proposal import Proposal, propose_rule

__all__ = ["Proposal", "propose_rule", "suggest_pipeline"]
