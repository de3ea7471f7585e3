"""extruct, reading one syntax and writing JSON. It is spared the conversion to RDF."""

import sys
from pathlib import Path

import extruct
import job

syntax, folder, output = sys.argv[1:]
found = (
    extruct.extract(path.read_bytes(), job.BASE + path.name, syntaxes=[syntax], uniform=True)
    for path in Path(folder).iterdir()
)
job.write_json_lines((item for page in found for item in page[syntax]), output)
