"""Runs the Weft job in this folder, and leaves result.zip beside it.

    spark-submit [--master URL] job.py [FOLDER ...]

Given the folders of several jobs, it runs them in turn in one Spark application.
"""
import os
import sys
import tempfile
import time
import traceback
from pathlib import Path

from pyspark import SparkConf, SparkContext
from pyspark.sql import SparkSession

from weft_als import fit_model
from weft_bundle import Bundle, Refusal, announce, cause_of
from weft_plans import count_plans

HERE = Path(__file__).resolve().parent
TASKS = {"als": fit_model, "count": count_plans}
OLDEST_SPARK = (3, 5)


def start_spark(scratch):
    SparkContext._ensure_initialized()
    conf = SparkConf().setIfMissing("spark.ui.showConsoleProgress", "false")
    master = conf.get("spark.master", "local[*]")
    if master == "local" or master.startswith("local["):
        # Nothing outside this machine takes part, so nothing outside it is listened to.
        conf.setIfMissing("spark.driver.bindAddress", "127.0.0.1")
        conf.setIfMissing("spark.driver.host", "127.0.0.1")
        conf.setIfMissing("spark.ui.enabled", "false")
        conf.setIfMissing("spark.local.dir", scratch)
        conf.setIfMissing("spark.checkpoint.dir", os.path.join(scratch, "checkpoints"))
        conf.setIfMissing("spark.sql.shuffle.partitions", str(2 * (os.cpu_count() or 1)))
    spark = SparkSession.builder.config(conf=conf).appName("Weft").getOrCreate()
    if tuple(map(int, spark.version.split(".")[:2])) < OLDEST_SPARK:
        raise Refusal(f"Weft needs Spark 3.5 or later, and this is {spark.version}.")
    context = spark.sparkContext
    if not conf.contains("spark.log.level"):
        context.setLogLevel("WARN")
    if conf.contains("spark.checkpoint.dir"):
        context.setCheckpointDir(conf.get("spark.checkpoint.dir"))
    for module in HERE.glob("weft_*.py"):
        context.addPyFile(module.as_uri())
    return spark


def run(spark, folder, scratch):
    """Returns whether it succeeded."""
    try:
        bundle = Bundle(spark, folder, scratch)
        began = time.monotonic()
        answer = TASKS[bundle.task["kind"]](bundle)
        bundle.write_result(answer, time.monotonic() - began)
        return True
    except Exception as error:
        explain(error)
        return False
    finally:
        spark.catalog.clearCache()


def explain(error):
    if not isinstance(error, Refusal):
        traceback.print_exc()
    announce(failure=cause_of(error), refused=isinstance(error, Refusal))


def main():
    with tempfile.TemporaryDirectory(prefix="weft-", dir=os.environ.get("WEFT_SCRATCH")) as scratch:
        try:
            spark = start_spark(scratch)
        except Exception as error:
            explain(error)
            return 1
        done = [run(spark, Path(folder).resolve(), scratch) for folder in sys.argv[1:] or [HERE]]
        spark.stop()
    return 0 if all(done) else 1


if __name__ == "__main__":
    sys.exit(main())
