"""Merges, numbers and splits the ratings of a location, as Weft does those of a dataset."""
from pyspark.sql import Window
from pyspark.sql import functions as F

from weft_bundle import Refusal
from weft_location import read_location

MOST_IDS = 2**31 - 1
STEPS = (1, 0.5, 0.25)
SIDES = {"user": "from", "item": "to"}


def merged_ratings(bundle, location):
    rows = read_location(bundle, location)
    if "value" not in rows.columns:
        if not bundle.task["implicit"]:
            raise Refusal(f"{location['url']} has no rating column. Name it, or use implicit ALS, which needs none.")
        rows = rows.withColumn("value", F.lit(1.0))
    rules = {"last": F.max_by("value", "order"), "mean": F.avg("value"), "sum": F.sum("value")}
    return rows.groupBy("from", "to").agg(rules[bundle.task["merge"]].cast("float").alias("value")).cache()


def draw(task, part):
    """In [0, 1). A hash of the ids, so that it holds however the files are cut or ordered."""
    return F.pmod(F.xxhash64("from", "to", F.lit(f"{part} {task['seed']}")), F.lit(2**32)) / 2**32


def divide(ratings, is_held_out):
    return ratings.where(~is_held_out), ratings.where(is_held_out)


def is_tested(task):
    if "folds" in task:
        return F.floor(draw(task, "test") * task["folds"]) == task["fold"] - 1
    return draw(task, "test") < task["testFraction"]


def scale_of(ratings):
    """What Weft suggests when a new user's ratings are typed in."""
    fits = [F.bool_and(F.col("value") % step == 0) for step in STEPS]
    figures = ratings.agg(F.min("value"), F.max("value"), F.percentile_approx("value", 0.5), *fits).first()
    step = next((step for step, fit in zip(STEPS, figures[3:]) if fit), 0.1)
    return {"least": figures[0], "most": figures[1], "median": figures[2], "step": step}


class LocationRatings:
    """`train`, `validation` and `test` have `user`, `item` and `value`. An id that only the test has is null."""

    def __init__(self, bundle):
        task = bundle.task
        whole = merged_ratings(bundle, task["location"])
        if "testLocation" in task:
            known, test = whole, merged_ratings(bundle, task["testLocation"])
        else:
            known, test = divide(whole, is_tested(task))
        self.scale = scale_of(known.union(test))
        if task["implicit"]:
            if (least := self.scale["least"] or 0) < 0:
                raise Refusal(f"Implicit ALS needs values of 0 or more, and the ratings include {least:g}.")
            known, test = [part.where(F.col("value") > 0) for part in (known, test)]
        self.shared_rows = test.join(known, ["from", "to"], "semi").count() if "testLocation" in task else 0
        if task["implicit"] and self.shared_rows:
            test = test.join(known, ["from", "to"], "anti")
        train, validation = divide(known, draw(task, "validation") < task["validationFraction"])

        self.sizes, self._codes = {}, {}
        for side, column in SIDES.items():
            ids = whole.select(column).distinct()
            self.sizes[side] = ids.count()
            if self.sizes[side] > MOST_IDS:
                raise Refusal(f"There are {self.sizes[side]:,} {side}s, and MLlib's 32-bit ids allow {MOST_IDS:,}.")
            self._codes[side] = ids.withColumn(side, F.row_number().over(Window.orderBy(column)) - 1).cache()
        self.train, self.test = [self._encoded(part, task).cache() for part in (train, test)]
        self.validation = self._encoded(validation, task).cache() if task["validationFraction"] else None

        self.train_rows, self.mean = self.train.agg(F.count("*"), F.avg("value")).first()
        if self.train_rows == 0:
            raise Refusal(f"The split leaves none of the ratings of {task['location']['url']} to train on.")

    def _encoded(self, ratings, task):
        """For an implicit model, each value becomes its confidence less 1."""
        value = F.col("value")
        if task["implicit"]:
            value = task["alpha"] * (F.log1p(value) if task["confidence"] == "log" else value)
        for side, column in SIDES.items():
            ratings = ratings.join(self._codes[side], column, "left")
        return ratings.select("user", "item", value.cast("float").alias("value"))

    def ids(self, side):
        return (row[SIDES[side]] for row in self._codes[side].orderBy(side).toLocalIterator())
