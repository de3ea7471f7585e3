import sys

from html2rdf.cli import main

sys.exit(main())
