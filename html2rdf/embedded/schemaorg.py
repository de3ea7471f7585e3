"""Facts about schema.org: the spellings of its IRIs, and its JSON-LD context (release 30.1)."""

import re

from html2rdf.terms import BUILT_IN_PREFIXES
from html2rdf.vocabularies import BUILT_IN_TERMS

_SITE = r"(?i:(?:(?:https?:)?//)?(?:www\.)?schema\.org)"
_TERM = re.compile(rf"{_SITE}(?:/+(?!docs/)#?|#|$)").match
is_schema_context = re.compile(
    rf"{_SITE}(?:/*#?|/docs/jsonldcontext\.json(?:ld)?|/version/[\w.]+/schemaorgcontext\.jsonld)"
).fullmatch
"""A function that tests whether a URL is a spelling of schema.org's JSON-LD context."""
is_schema_member = re.compile(r"https?://(?:www\.)?schema\.org/[A-Z][A-Za-z0-9]*").fullmatch
"""A function that tests whether a text is the IRI of a schema.org class or enumeration member.

An example is `https://schema.org/InStock`.
"""


def normalise_schema_iri(iri: str, namespace: str) -> str:
    """Rewrite an IRI in any spelling of schema.org to start with `namespace`.

    For example, `http://www.schema.org/name` may become `https://schema.org/name`. Other IRIs are
    unchanged.
    """
    site = _TERM(iri)
    return namespace + iri[site.end() :] if site else iri


_COMMONS = "https://www.omg.org/spec/Commons/"
_FIBO = "https://spec.edmcouncil.org/fibo/ontology/"
_LCC = "https://www.omg.org/spec/LCC/"
SCHEMA_PREFIXES = BUILT_IN_PREFIXES | {
    "bibo": "http://purl.org/ontology/bibo/",
    "brick": "https://brickschema.org/schema/Brick#",
    "cmns-cls": _COMMONS + "Classifiers/",
    "cmns-col": _COMMONS + "Collections/",
    "cmns-dt": _COMMONS + "DatesAndTimes/",
    "cmns-ge": _COMMONS + "GeopoliticalEntities/",
    "cmns-id": _COMMONS + "Identifiers/",
    "cmns-loc": _COMMONS + "Locations/",
    "cmns-q": _COMMONS + "Quantities/",
    "cmns-txt": _COMMONS + "Text/",
    "csvw": "http://www.w3.org/ns/csvw#",
    "dcam": "http://purl.org/dc/dcam/",
    "dcmitype": "http://purl.org/dc/dcmitype/",
    "dct": "http://purl.org/dc/terms/",
    "dctype": "http://purl.org/dc/dcmitype/",
    "doap": "http://usefulinc.com/ns/doap#",
    "eli": "http://data.europa.eu/eli/ontology#",
    "fibo-be-corp-corp": _FIBO + "BE/Corporations/Corporations/",
    "fibo-be-ge-ge": _FIBO + "BE/GovernmentEntities/GovernmentEntities/",
    "fibo-be-le-cb": _FIBO + "BE/LegalEntities/CorporateBodies/",
    "fibo-be-le-lp": _FIBO + "BE/LegalEntities/LegalPersons/",
    "fibo-be-nfp-nfp": _FIBO + "BE/NotForProfitOrganizations/NotForProfitOrganizations/",
    "fibo-be-oac-cctl": _FIBO + "BE/OwnershipAndControl/CorporateControl/",
    "fibo-fbc-dae-dbt": _FIBO + "FBC/DebtAndEquities/Debt/",
    "fibo-fbc-pas-fpas": _FIBO + "FBC/ProductsAndServices/FinancialProductsAndServices/",
    "fibo-fnd-acc-cur": _FIBO + "FND/Accounting/CurrencyAmount/",
    "fibo-fnd-agr-ctr": _FIBO + "FND/Agreements/Contracts/",
    "fibo-fnd-arr-doc": _FIBO + "FND/Arrangements/Documents/",
    "fibo-fnd-arr-lif": _FIBO + "FND/Arrangements/Lifecycles/",
    "fibo-fnd-dt-oc": _FIBO + "FND/DatesAndTimes/Occurrences/",
    "fibo-fnd-org-org": _FIBO + "FND/Organizations/Organizations/",
    "fibo-fnd-pas-pas": _FIBO + "FND/ProductsAndServices/ProductsAndServices/",
    "fibo-fnd-plc-adr": _FIBO + "FND/Places/Addresses/",
    "fibo-fnd-plc-fac": _FIBO + "FND/Places/Facilities/",
    "fibo-fnd-plc-loc": _FIBO + "FND/Places/Locations/",
    "fibo-fnd-pty-pty": _FIBO + "FND/Parties/Parties/",
    "fibo-fnd-rel-rel": _FIBO + "FND/Relations/Relations/",
    "fibo-pay-ps-ps": _FIBO + "PAY/PaymentServices/PaymentServices/",
    "gleif-L1": "https://www.gleif.org/ontology/L1/",
    "gs1": "https://ref.gs1.org/voc/",
    "hydra": "http://www.w3.org/ns/hydra/core#",
    "lcc-3166-1": _LCC + "Countries/ISO3166-1-CountryCodes/",
    "lcc-4217": _LCC + "Countries/ISO4217-CurrencyCodes/",
    "lcc-cr": _LCC + "Countries/CountryRepresentation/",
    "lcc-lr": _LCC + "Languages/LanguageRepresentation/",
    "lrmoo": "http://iflastandards.info/ns/lrm/lrmoo/",
    "mo": "http://purl.org/ontology/mo/",
    "odrl": "http://www.w3.org/ns/odrl/2/",
    "og": "http://ogp.me/ns#",
    "org": "http://www.w3.org/ns/org#",
    "prof": "http://www.w3.org/ns/dx/prof/",
    "qb": "http://purl.org/linked-data/cube#",
    "sarif": "http://sarif.info/",
    "sh": "http://www.w3.org/ns/shacl#",
    "snomed": "http://purl.bioontology.org/ontology/SNOMEDCT/",
    "sosa": "http://www.w3.org/ns/sosa/",
    "ssn": "http://www.w3.org/ns/ssn/",
    "time": "http://www.w3.org/2006/time#",
    "unece": "http://unece.org/vocab#",
    "vann": "http://purl.org/vocab/vann/",
    "vcard": "http://www.w3.org/2006/vcard/ns#",
    "void": "http://rdfs.org/ns/void#",
    "wgs": "https://www.w3.org/2003/01/geo/wgs84_pos#",
}
"""The namespace prefixes that are available under schema.org's JSON-LD context."""

PROSE_VALUED = ("name", "alternateName", "headline", "description", "text", "articleBody")
"""The names of the schema.org properties whose values stay text even if they look like an IRI."""


def link_valued_names() -> list[str]:
    """Return the names of the schema.org properties whose string values are links, like `url`."""
    schema = BUILT_IN_PREFIXES["schema"]
    return [
        term.name
        for term in BUILT_IN_TERMS.terms_in(schema)
        if schema + "URL" in term.ranges and schema + "Text" not in term.ranges
    ]
