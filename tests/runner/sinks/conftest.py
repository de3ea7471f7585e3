from stores import oxigraph, scripted, store, virtuoso

__all__ = ["oxigraph", "scripted", "store", "virtuoso"]
