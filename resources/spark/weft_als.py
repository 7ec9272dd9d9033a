"""ALS through MLlib. Ratings are rows of `user`, `item` and `value`, with ids already turned into 32-bit codes."""
import math

import numpy as np
from pyspark.ml.recommendation import ALS
from pyspark.sql import functions as F

from weft_bundle import Refusal
from weft_ratings import LocationRatings
from weft_scores import score_explicit, score_implicit

RATINGS_IN_A_BLOCK = 500_000
MOST_BLOCKS = 1000
# With α = 0 a choice has the weight 0, which MLlib takes for a dislike.
LEAST_WEIGHT = 1e-30


def bundled_ratings(bundle):
    pairs = F.explode(F.arrays_zip("indices", "values")).alias("pair")
    rows = bundle.rows(with_values=True).select(F.col("row").cast("int").alias("user"), pairs)
    return rows.select("user", F.col("pair.indices").alias("item"), F.col("pair.values").alias("value"))


def count_ratings(train, side, size):
    counts = np.zeros(size, "<i4")
    for code, count in train.groupBy(side).count().toLocalIterator():
        counts[code] = count
    return counts


def typical_count(counts):
    """The ratings of the row that a random rating lies in."""
    counts = counts.astype(float)
    return (counts @ counts) / counts.sum()


def implicit_penalty(wanted, counts):
    """
    MLlib multiplies its λ by each row's ratings, and Weft's implicit model does not. Predictions depend only on the
    product of the two sides' penalties, so this is exact when the rows of each side are equally long.
    """
    return wanted / math.sqrt(typical_count(counts["user"]) * typical_count(counts["item"]))


def save_factors(bundle, side, frame, shape):
    table = bundle.create_array(f"{side}-factors", "<f4", shape)
    for code, features in frame.toLocalIterator(prefetchPartitions=True):
        table[code] = features
    if not np.isfinite(table).all():
        raise Refusal("The factors grew past what float32 holds. Raise λ, or scale the values down.")
    return table


def balance(users, items):
    """Changes no prediction. Under one λ for both sides, which new users are solved with, the norms are equal."""
    squares = [float(np.einsum("ij,ij->", table, table, dtype=float)) for table in (users, items)]
    scale = (squares[1] / squares[0]) ** 0.25 if min(squares) > 0 else 1
    users *= scale
    items /= scale
    return scale


def fit_model(bundle):
    task = bundle.task
    implicit, penalty = task["implicit"], task["lambda"]
    with bundle.step("Reading the ratings", 0, 0.15, 25 if "location" in task else 5):
        remote = LocationRatings(bundle) if "location" in task else None
        sizes = remote.sizes if remote else {"user": task["users"], "item": task["items"]}
        train = remote.train if remote else bundled_ratings(bundle).cache()
        counts = {side: count_ratings(train, side, size) for side, size in sizes.items()}
    if implicit:
        penalty = implicit_penalty(penalty, counts)
        train = train.withColumn("value", F.greatest("value", F.lit(LEAST_WEIGHT)).cast("float"))

    # From the data alone, since the blocks decide the random start.
    blocks = min(2 + int(counts["user"].sum(dtype=np.int64)) // RATINGS_IN_A_BLOCK, MOST_BLOCKS)
    als = ALS(
        rank=task["factors"],
        maxIter=task["iterations"],
        regParam=penalty,
        implicitPrefs=implicit,
        alpha=1.0,
        numUserBlocks=blocks,
        numItemBlocks=blocks,
        ratingCol="value",
        seed=task["seed"],
    )
    trained = 0.75 if remote else 0.95
    with bundle.step("Training with MLlib", 0.15, trained, 10 + task["iterations"] * (4 if implicit else 2)):
        model = als.fit(train)
    with bundle.step("Collecting the factors", trained, trained + 0.05, 2 * blocks):
        frames = {"user": model.userFactors, "item": model.itemFactors}
        factors = {side: save_factors(bundle, side, frames[side], (sizes[side], task["factors"])) for side in sizes}
        scale = balance(factors["user"], factors["item"]) if implicit else 1

    answer = {"users": sizes["user"], "items": sizes["item"], "penalty": penalty}
    if remote:
        with bundle.step("Evaluating", 0.8, 1, 20):
            for side, values in counts.items():
                bundle.create_array(f"{side}-counts", "<i4", values.shape)[:] = values
                bundle.save_texts(f"{side}s", remote.ids(side))
            score = score_implicit if implicit else score_explicit
            answer["scale"] = remote.scale
            answer["scores"] = score(bundle, remote, model, factors, counts, scale)
    return answer
