"""The floor: html2rdf's parser on all cores, with nothing selected or written."""

from multiprocessing import Pool

import job
import turbohtml


def parse_page(path):
    turbohtml.parse(path.read_bytes(), positions=False)


def parse(folder, _output):
    with Pool() as pool:
        pool.map(parse_page, list(folder.iterdir()))


if __name__ == "__main__":
    job.run(parse)
