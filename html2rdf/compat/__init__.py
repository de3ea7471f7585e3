"""Functions that work like those of other tools, such as DuckDB's html_query and Neo4j's APOC.

They need no pipeline, but they select elements and read text exactly as a pipeline does.
"""
