"""Turns a pipeline as the user wrote it (YAML or a Python mapping) into a checked `Model`.

`loading` runs these steps in order:

1. `nodes` parses the pipeline into a tree that remembers line numbers, and `includes` adds
   the files that the pipeline includes.
2. `reader` and `key_values` check each key and its value.
3. `lowering` translates the nested rules into a flat list of connected actions. "To lower" has
   this meaning throughout, as it has in a compiler.
4. `implied` adds the keys that follow from neighbouring actions.
5. `check` finds the mistakes in how the actions fit together.
"""
