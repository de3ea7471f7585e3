"""Where results go: a document, or a store."""
