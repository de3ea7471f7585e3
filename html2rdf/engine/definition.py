from html2rdf.engine.items import Function, Item, Kind

__all__ = ["Function", "Item", "Kind"]
