"""Runs the command line, for `python -m html2rdf`."""

import sys

from html2rdf.cli import main

sys.exit(main())
