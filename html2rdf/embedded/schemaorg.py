"""What is known of schema.org: its spellings, and what its JSON-LD context (release 29) defines."""

import re

from html2rdf.terms import BUILT_IN_PREFIXES

_SITE = r"(?i:(?:(?:https?:)?//)?(?:www\.)?schema\.org)"
_TERM = re.compile(rf"{_SITE}(?:/+(?!docs/)#?|#|$)").match
is_context = re.compile(
    rf"{_SITE}(?:/*#?|/docs/jsonldcontext\.json(?:ld)?|/version/[\w.]+/schemaorgcontext\.jsonld)"
).fullmatch
is_member = re.compile(r"https?://(?:www\.)?schema\.org/[A-Z][A-Za-z0-9]*").fullmatch
"""Whether a text is the IRI of a class or of an enumeration's member, such as `InStock`."""


def respelt(iri: str, namespace: str) -> str:
    """Move an IRI in any spelling of schema.org into one namespace."""
    site = _TERM(iri)
    return namespace + iri[site.end() :] if site else iri


PREFIXES = BUILT_IN_PREFIXES | {
    "brick": "https://brickschema.org/schema/Brick#",
    "csvw": "http://www.w3.org/ns/csvw#",
    "dcam": "http://purl.org/dc/dcam/",
    "dcmitype": "http://purl.org/dc/dcmitype/",
    "dct": "http://purl.org/dc/terms/",
    "dctype": "http://purl.org/dc/dcmitype/",
    "doap": "http://usefulinc.com/ns/doap#",
    "odrl": "http://www.w3.org/ns/odrl/2/",
    "org": "http://www.w3.org/ns/org#",
    "prof": "http://www.w3.org/ns/dx/prof/",
    "qb": "http://purl.org/linked-data/cube#",
    "sh": "http://www.w3.org/ns/shacl#",
    "sosa": "http://www.w3.org/ns/sosa/",
    "ssn": "http://www.w3.org/ns/ssn/",
    "time": "http://www.w3.org/2006/time#",
    "vann": "http://purl.org/vocab/vann/",
    "void": "http://rdfs.org/ns/void#",
}

_LINK_VALUED = """
    acquireLicensePage actionableFeedbackPolicy afterMedia archivedAt associatedDisease beforeMedia
    benefitsSummaryUrl codeRepository colleague colorSwatch constraintProperty contentUrl
    correctionsPolicy discussionUrl diseasePreventionInfo diseaseSpreadStatistics diversityPolicy
    diversityStaffingReport documentation downloadUrl duringMedia embedUrl ethicsPolicy gameLocation
    gettingTestedInfo hasGS1DigitalLink hasMap hasMolecularFunction healthPlanMarketingUrl image
    inCodeSet inDefinedTermSet installUrl isBasedOn isBasedOnUrl isInvolvedInBiologicalProcess
    isLocatedInSubcellularLocation isPartOf labelDetails layoutImage license logo mainEntityOfPage
    map maps masthead merchantReturnLink missionCoveragePrioritiesPolicy newsUpdatesAndGuidelines
    noBylinesPolicy originalMediaLink paymentUrl prescribingInfo productReturnLink
    publicTransportClosuresInfo publishingPrinciples quarantineGuidelines relatedLink replyToUrl
    sameAs schoolClosuresInfo screenshot sdLicense season serviceUrl shippingSettingsLink
    significantLink significantLinks speakable target targetUrl thumbnailUrl tourBookingPage
    trackingUrl travelBans unnamedSourcesPolicy url usageInfo verificationFactCheckingPolicy webFeed
"""
LINK_VALUED = _LINK_VALUED.split()

PROSE_VALUED = ("name", "alternateName", "headline", "description", "text", "articleBody")
"""Properties whose text stays text even when it spells a schema.org IRI."""
