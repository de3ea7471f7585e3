"""Running the programs of one input in turn, and comparing their values."""

import filecmp
import re
import shutil
import statistics
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from functools import lru_cache

import values
from inputs import INPUTS, write_input, yesterday
from programs import HERE
from server import empty_store, serving

ENOUGH_SECONDS = 2.5
"""A program that has run for this long in all is not run again: noise matters little to it."""
_DRY_RUN = ("--dry-run", "dry_run=True")


class BenchmarkError(Exception):
    pass


class Heat:
    """The programs that share one input, at one size."""

    def __init__(self, programs, folder, classes):
        self.programs, self.folder, self.classes = programs, folder, classes
        self.input = folder / programs[0].input
        self.outputs = {
            program.name: folder / f"{re.sub(r'[^A-Za-z]+', '-', program.name)}.{program.suffix}"
            for program in programs
        }

    def measure(self, count, seed, runs):
        """The median figures of each program that is timed."""
        name = self.input.name
        shutil.copytree(HERE / "pipelines", self.folder, dirs_exist_ok=True)
        write_input(name, self.input, count, seed)
        samples = {program.name: [] for program in self.programs}
        with serving(self.input) if INPUTS[name].is_served else nullcontext() as url:
            for _ in range(runs):
                for program in self.programs:
                    if _runs_again(program, samples[program.name]):
                        samples[program.name].append(self._time(program, url))
            for program in self.programs:
                if program.in_memory:
                    self._run(program, self.outputs[program.name], url)
        size = {"input": f"{count:,} {INPUTS[name].unit}"}
        return {
            p.name: size | _medians(samples[p.name]) for p in self.programs if not p.only_checks
        }

    def _time(self, program, url):
        output = "-" if program.in_memory else self.outputs[program.name]
        if program.reruns:
            # Even a dry run needs a real one before it.
            command = [word for word in program.command if word not in _DRY_RUN]
            with yesterday(self.input, program.changes_every):
                self._run(replace(program, command=command), output, url)
        else:
            shutil.rmtree(self._kept(program), ignore_errors=True)
        return self._run(program, output, url)

    def _kept(self, program):
        return self.outputs[program.name].with_suffix(".kept")

    def _run(self, program, output, url):
        if output != "-":
            output.unlink(missing_ok=True)
        places = {"input": self.input, "output": output, "classes": self.classes, "url": url}
        places |= {"folder": self.folder, "kept": self._kept(program)}
        places |= {"used": self.outputs.get(program.uses), "outputs": self.outputs}
        stopwatch = [sys.executable, "-S", HERE / "stopwatch.py"]
        with empty_store(output) if program.needs == "oxigraph" else nullcontext() as store:
            command = [part.format(store=store, **places) for part in program.command]
            done = subprocess.run([*stopwatch, *command], capture_output=True, text=True)
        if done.returncode:
            raise BenchmarkError(f"{program.name} failed:\n{done.stderr[-2000:]}")
        return [float(figure) for figure in done.stdout.split()]

    def compare_values(self):
        pairs = [(p, self.outputs[p.name], self.outputs.get(p.same_as)) for p in self.programs]
        pairs = [pair for pair in pairs if pair[2]]
        # Two at a time, since each holds two whole outputs in memory.
        with ProcessPoolExecutor(2) as pool:
            if faults := [fault for fault in pool.map(_mismatch, pairs) if fault]:
                raise BenchmarkError("\n".join(faults))


def _runs_again(program, samples):
    most = 1 if program.only_checks else program.most_runs
    return len(samples) != most and sum(seconds for seconds, _, _ in samples) < ENOUGH_SECONDS


def _medians(samples):
    figures = (round(statistics.median(column), 3) for column in zip(*samples, strict=True))
    names = ("seconds", "cpu_seconds", "megabytes")
    return dict(zip(names, figures, strict=True), runs=len(samples))


@lru_cache(1)
def _expected(read, path):
    return read(path)


def _mismatch(pair):
    program, output, reference = pair
    expected = _expected(program.read, reference)
    same_bytes = filecmp.cmp(output, reference, shallow=False)
    difference = values.difference(expected if same_bytes else program.read(output), expected)
    return difference and f"{program.name} differs from {program.same_as}: {difference}"
