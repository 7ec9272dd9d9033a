"""Weft's metrics, for a model whose ratings stay on the cluster."""
import numpy as np
from pyspark.sql import functions as F

RANKING_METRICS = ("precision", "recall", "ndcg", "map", "hitRate")
# As in Weft's own baseline.
BIAS_RIDGE = 5
BIAS_ITERATIONS = 4
# As in Weft's own lists.
LEAST_SIGNAL = 1e-3


def predicted(model, ratings):
    """Adds `prediction`, which is null for a cold row."""
    users = model.userFactors.toDF("user", "x")
    items = model.itemFactors.toDF("item", "y")
    product = F.aggregate(F.zip_with("x", "y", lambda x, y: x.cast("double") * y), F.lit(0.0), lambda a, b: a + b)
    return ratings.join(users, "user", "left").join(items, "item", "left").withColumn("prediction", product)


def errors(prediction):
    error = F.col("value").cast("double") - prediction
    return F.struct(F.sqrt(F.avg(error * error)).alias("rmse"), F.avg(F.abs(error)).alias("mae"))


def with_biases(ratings):
    """The test rows with `user_bias` and `item_bias`, of a model that has nothing else."""
    biases = {}
    for side, other in [("user", "item"), ("item", "user")] * BIAS_ITERATIONS:
        rows, rest = ratings.train, F.col("value") - ratings.mean
        if other in biases:
            rows, rest = rows.join(biases[other], other), rest - F.col(f"{other}_bias")
        biases[side] = rows.groupBy(side).agg((F.sum(rest) / (F.count("*") + BIAS_RIDGE)).alias(f"{side}_bias"))
    rows = ratings.test.join(biases["user"], "user", "left").join(biases["item"], "item", "left")
    return rows.fillna(0.0, ["user_bias", "item_bias"])


def score_explicit(_bundle, ratings, model, _factors, _counts, _scale):
    mean = F.lit(ratings.mean)
    train = predicted(model, ratings.train).agg(errors(F.col("prediction"))).first()[0]
    rows, warm, test, by_mean, by_biases = (
        predicted(model, with_biases(ratings))
        .agg(
            F.count("*"),
            F.count("prediction"),
            errors(F.coalesce("prediction", mean)),
            errors(mean),
            errors(mean + F.col("user_bias") + F.col("item_bias")),
        )
        .first()
    )
    validated = {"validationRows": ratings.validation.count() if ratings.validation else 0}
    if validated["validationRows"]:
        validation = predicted(model, ratings.validation).agg(errors(F.coalesce("prediction", mean)))
        validated["validationRmse"] = validation.first()[0].rmse
    return {
        **validated,
        "trainRmse": train.rmse,
        "trainMae": train.mae,
        "testRmse": test.rmse,
        "testMae": test.mae,
        "mean": ratings.mean,
        "trainRows": ratings.train_rows,
        "testRows": rows,
        "coldRows": rows - warm,
        "leakedRows": ratings.shared_rows,
        "baselines": {"mean": by_mean.asDict(), "biases": by_biases.asDict()} if rows else None,
    }


def top_list(scores, candidates, row, length):
    """The list, without any equals that do not all fit in it, and its best score."""
    scores = np.append(np.where(candidates, scores, -np.inf), -np.inf)
    scores[row.seen] = -np.inf
    last = -min(length + 1, len(scores))
    best = np.flatnonzero(scores > np.partition(scores, last)[last])
    return best[np.argsort(-scores[best], kind="stable")], scores.max()


def list_metrics(items, relevant, length):
    """In the order of RANKING_METRICS."""
    ranks = np.flatnonzero(np.isin(items, relevant)) + 1
    hits, possible = len(ranks), min(length, len(relevant))
    ndcg = (1 / np.log2(ranks + 1)).sum() / (1 / np.log2(np.arange(possible) + 2)).sum()
    return hits / length, hits / len(relevant), ndcg, (np.arange(1, hits + 1) / ranks).sum() / possible, hits > 0


def rank_users(bundle, users, item_factors, item_counts):
    """The metrics of the model and of the most popular items, and how many users they are over."""
    length = bundle.task["top"]
    shared = bundle.spark.sparkContext.broadcast((np.array(item_factors), item_counts))

    def tally(rows):
        factors, counts = shared.value
        sums, listed, total = np.zeros((2, len(RANKING_METRICS))), np.zeros((2, len(counts)), bool), 0
        for row in rows:
            total += 1
            own, best = top_list(factors @ np.array(row.x, np.float32), counts > 0, row, length)
            popular, _ = top_list(counts, counts > 0, row, length)
            for at, items in enumerate((own if abs(best) >= LEAST_SIGNAL else popular, popular)):
                sums[at] += list_metrics(items, row.relevant, length)
                listed[at, items] = True
        yield sums, listed, total

    sums, listed, total = users.rdd.mapPartitions(tally).treeReduce(lambda a, b: [x + y for x, y in zip(a, b)])
    shares = np.column_stack([sums / total, listed.sum(1) / np.count_nonzero(item_counts)])
    return [dict(zip((*RANKING_METRICS, "coverage"), row)) for row in shares.tolist()], total


def score_implicit(bundle, ratings, model, factors, counts, scale):
    grams = [np.einsum("ij,ik->jk", table, table, dtype=float) for table in factors.values()]
    prediction = F.col("prediction")
    observed = F.sum((1 + F.col("value").cast("double")) * (1 - prediction) ** 2 - prediction**2)
    loss = predicted(model, ratings.train).agg(observed).first()[0]
    loss += float((grams[0] * grams[1]).sum() + bundle.task["lambda"] * (grams[0].trace() + grams[1].trace()))

    # The factors in these frames are MLlib's own, from before balancing.
    user_factors, item_factors = model.userFactors.toDF("user", "x"), model.itemFactors.toDF("item", "y")

    def rank(held_out, known):
        """Returns the two rankings, the users ranked, and the rows that are not cold."""
        warm = held_out.join(user_factors, "user", "semi").join(item_factors, "item", "semi")
        warm_rows = warm.count()
        if warm_rows == 0:
            return [dict.fromkeys((*RANKING_METRICS, "coverage"))] * 2, 0, 0
        lists = warm.groupBy("user").agg(F.collect_list("item").alias("relevant"))
        seen = known.groupBy("user").agg(F.collect_list("item").alias("seen"))
        users = lists.join(seen, "user").join(user_factors, "user")
        return *rank_users(bundle, users, factors["item"] * scale, counts["item"]), warm_rows

    known, validated = ratings.train, {"validationRows": 0}
    if ratings.validation:
        (ranking, _), users, _ = rank(ratings.validation, known)
        known = known.union(ratings.validation)
        validated["validationRows"] = ratings.validation.count()
        if users:
            validated["validationNdcg"] = ranking["ndcg"]
    (ranking, popular), users, warm_rows = rank(ratings.test, known)
    rows = ratings.test.count()
    return {
        **ranking,
        **validated,
        "loss": loss,
        "trainRows": ratings.train_rows,
        "testRows": rows,
        "coldRows": rows - warm_rows,
        "repeatRows": ratings.shared_rows,
        "testUsers": users,
        "baselines": {"popular": popular} if rows else None,
    }
