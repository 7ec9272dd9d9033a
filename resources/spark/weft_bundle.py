"""A job's folder: what Weft put there, and the result that it expects back."""
import contextlib
import json
import os
import re
import sys
import tempfile
import threading
import time
import zipfile

import numpy as np
from pyspark import SparkFiles

VERSION = 1
ENTRIES_IN_A_TASK = 1 << 20
POLL_SECONDS = 0.4


class Refusal(Exception):
    """The data or the request is at fault, and the message says how."""


def announce(**event):
    """One line that Weft picks out of the log."""
    sys.stdout.write(f"\n@weft {json.dumps(event)}\n")
    sys.stdout.flush()


def cause_of(error):
    """The innermost reason, without the stack traces that Java and Spark wrap around it."""
    text = str(error)
    causes = re.findall(r"^Caused by: (.+)", text, re.M) or re.findall(r"^: (.+)", text, re.M)
    return causes[-1] if causes else (text.strip().splitlines() or [type(error).__name__])[0]


class Bundle:
    def __init__(self, spark, folder, scratch):
        self.spark = spark
        self.folder = folder
        self.job = json.loads((folder / "job.json").read_text(encoding="utf-8"))
        if self.job.get("version") != VERSION:
            raise Refusal("job.json was written by another version of Weft than job.py.")
        self.task = self.job["task"]
        self.notes = []
        self._outputs = tempfile.mkdtemp(dir=scratch)
        self._steps = 0
        (folder / "result.zip").unlink(missing_ok=True)

    def rows(self, with_values=False):
        """The rows of the job's sparse matrix that are not empty. Each task reads its own from a copy of the files."""
        context = self.spark.sparkContext
        names = [self.job["arrays"][part] for part in ("offsets", "indices", "values")[: 2 + with_values]]
        for name in names:
            context.addFile((self.folder / name).as_uri())
        offsets = np.load(self.folder / names[0], mmap_mode="r")
        tasks = max(context.defaultParallelism, int(offsets[-1]) // ENTRIES_IN_A_TASK)
        cuts = np.searchsorted(offsets, np.linspace(0, offsets[-1], tasks + 1)).tolist()

        def read(span):
            starts, *columns = [np.load(SparkFiles.get(name), mmap_mode="r") for name in names]
            bounds = starts[span[0] : span[1] + 1].tolist()
            for row, (begin, end) in enumerate(zip(bounds, bounds[1:]), span[0]):
                if begin < end:
                    yield (row, *(column[begin:end].tolist() for column in columns))

        schema = "row long, indices array<int>" + (", values array<float>" if with_values else "")
        spans = context.parallelize(list(zip(cuts, cuts[1:])), tasks)
        return self.spark.createDataFrame(spans.flatMap(read), schema, verifySchema=False)

    def create_array(self, name, dtype, shape):
        """Zero-filled, on disk, and part of the result."""
        return np.lib.format.open_memmap(os.path.join(self._outputs, f"{name}.npy"), "w+", dtype, shape)

    def save_texts(self, name, texts):
        encoded = [text.encode("utf-8") for text in texts]
        offsets = np.cumsum([0, *map(len, encoded)], dtype="<i8")
        np.save(os.path.join(self._outputs, f"{name}.offsets.npy"), offsets)
        np.save(os.path.join(self._outputs, f"{name}.bytes.npy"), np.frombuffer(b"".join(encoded), "u1"))

    @contextlib.contextmanager
    def step(self, title, begin, end, stages):
        """Reports the way from `begin` to `end` by the Spark stages done, of the about `stages` that it takes."""
        context = self.spark.sparkContext
        self._steps += 1
        group = f"weft-{self.job['digest'][:12]}-{self._steps}"
        context.setJobGroup(group, title)
        counter = StageCounter(context.statusTracker(), group)
        over = threading.Event()

        def watch():
            reached, pause = 0, POLL_SECONDS
            while not over.wait(pause):
                asked = time.monotonic()
                done = min(counter.count() / stages, 0.98)
                # A long lineage has many stages to ask about, and asking must not slow the driver.
                pause = max(POLL_SECONDS, 10 * (time.monotonic() - asked))
                if done > reached:
                    reached = done
                    announce(stage=title, fraction=round(begin + done * (end - begin), 4))

        announce(stage=title, fraction=begin)
        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            over.set()
            watcher.join()

    def write_result(self, answer, seconds):
        result = {
            "format": "weft-spark-result",
            "version": VERSION,
            **{key: self.job[key] for key in ("digest", "analysis", "parameters")},
            "spark": {"version": self.spark.version, "master": without_user(self.spark.sparkContext.master)},
            "seconds": seconds,
            "notes": self.notes,
            "answer": answer,
        }
        partial = self.folder / "result.zip.partial"
        with zipfile.ZipFile(partial, "w") as archive:
            archive.writestr("result.json", json.dumps(result, allow_nan=False))
            for name in sorted(os.listdir(self._outputs)):
                archive.write(os.path.join(self._outputs, name), name)
        partial.replace(self.folder / "result.zip")
        announce(stage="Bringing back the result", fraction=1)


def without_user(address):
    return re.sub(r"(?<=://)[^/@]*@", "", address)


class StageCounter:
    """How many stages of a job group are done. One that is under way counts by its tasks."""

    def __init__(self, tracker, group):
        self._tracker = tracker
        self._group = group
        self._ended_jobs = set()
        self._shares = {}

    def count(self):
        for job_id in set(self._tracker.getJobIdsForGroup(self._group)) - self._ended_jobs:
            job = self._tracker.getJobInfo(job_id)
            if not job:
                continue
            for stage_id in list(job.stageIds):
                stage = self._shares.get(stage_id, 0) < 1 and self._tracker.getStageInfo(stage_id)
                if stage:
                    self._shares[stage_id] = stage.numCompletedTasks / max(stage.numTasks, 1)
            if job.status != "RUNNING":
                self._ended_jobs.add(job_id)
        return sum(self._shares.values())
