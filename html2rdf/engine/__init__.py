"""The engine, which runs a pipeline on pages. It knows no operation by name.

A pipeline is a graph of actions (`model`). It is linked once, which turns each action into a Python
function (`link`). Each page then starts as one item, a list that holds the page's root (`items`).
Every action takes an item and passes an item on, and some actions also write triples. Each item
travels with a context, which names the resource that is being described (`context`).

For speed, items travel in batches (`batches`, `chains`), and simple lists of resources are held as
columns (`sheets`). Neither shortcut changes the output.
"""
