"""The result of all pages together: the table of records, the exported file and its command."""
