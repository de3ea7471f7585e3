from html2rdf.authoring.learning.names import OWN_NAMESPACE, OWN_PREFIX

__all__ = ["OWN_NAMESPACE", "OWN_PREFIX"]
