"""
Runs Weft's matching plans as DataFrame joins. A row is a partial match. Each level joins in the neighbour lists of
its vertex and explodes its candidates, and the plan's tail is counted from the sizes of its pools, never listed.
Spark counts only rows; the products are Python's integers, so a count is exact at any size.
"""
import functools
import math

from pyspark.sql import functions as F

from weft_location import read_location


class BundledGraph:
    """Numbered by Weft, so a plan's ranges stand for labels and least degrees."""

    has_ranges = True

    def __init__(self, bundle):
        self.size = bundle.task["vertices"]
        self.vertices = bundle.spark.range(self.size).toDF("vertex")
        self._rows = bundle.rows().cache()

    def lists(self, relation):
        first = relation * self.size
        rows = self._rows.where(F.col("row").between(first, first + self.size - 1))
        return rows.select((F.col("row") - first).alias("vertex"), F.col("indices").alias("list"))


class LocationGraph:
    """Numbered here in order of degree, which keeps the lists that break symmetries short."""

    has_ranges = False

    def __init__(self, bundle):
        self._directions = bundle.task["directions"]
        arcs = read_location(bundle, bundle.task["location"]).select("from", "to").where(F.col("from") != F.col("to"))
        degrees = arcs.select(F.explode(F.array("from", "to")).alias("id")).groupBy("id").count()
        # Fixed once: a partition that was lost and sorted again could be numbered otherwise.
        numbers = degrees.orderBy("count", "id").select("id", F.monotonically_increasing_id()).localCheckpoint()
        arcs = arcs.join(numbers.toDF("from", "a"), "from").join(numbers.toDF("to", "b"), "to")
        self.vertices = numbers.toDF("id", "vertex").select("vertex")
        self._arcs = arcs.select("a", "b")
        self._lists = {}

    def lists(self, relation):
        if relation not in self._lists:
            forward, backward = self._arcs, self._arcs.select("b", "a").toDF("a", "b")
            arcs = {"out": forward, "in": backward, "either": forward.union(backward)}[self._directions[relation]]
            self._lists[relation] = arcs.groupBy("a").agg(F.collect_set("b")).toDF("vertex", "list").cache()
        return self._lists[relation]


def vertex_at(level):
    return F.col(f"v{level}")


class Matches:
    """The partial matches of one plan: a column for each matched vertex, each joined list and each set."""

    def __init__(self, graph, plan):
        self._graph = graph
        self._joined = set()
        self.frame = graph.vertices.toDF("v0").where(self._in_range(plan["levels"][0], vertex_at(0)))
        for level, selection in enumerate(plan["levels"]):
            if level > 0:
                candidates = self._select(selection)
                self.frame = self.frame.withColumn(f"v{level}", F.explode(candidates))
                for other in selection["distinct"]:
                    self.frame = self.frame.where(vertex_at(level) != vertex_at(other))
            for at, shared in enumerate(plan["sets"]):
                if shared["level"] == level:
                    members = self._select(shared)
                    self.frame = self.frame.withColumn(f"s{at}", members).where(F.size(f"s{at}") >= shared["least"])

    def pool_size(self, pool):
        size = F.size(self._select(pool))
        for exclusion in pool["exclusions"]:
            vertex = vertex_at(exclusion["level"])
            inside = self._in_range(pool, vertex)
            for probe in exclusion["probes"]:
                inside &= F.array_contains(self._list(probe, pool), vertex) != F.lit(probe["absent"])
            size -= inside.cast("int")
        return size

    def _in_range(self, selection, vertex):
        tests = [vertex > vertex_at(level) for level in selection["above"]]
        tests += [vertex < vertex_at(level) for level in selection["below"]]
        if self._graph.has_ranges:
            tests += [vertex >= selection["low"], vertex < selection["high"]]
        return functools.reduce(lambda a, b: a & b, tests, F.lit(True))

    def _list(self, probe, selection):
        """Joins in a vertex's neighbours. Where only those on one side of it can pass, the rest are not carried."""
        level = probe["level"]
        side = next((side for side in ("above", "below") if level in selection[side]), "all")
        name = f"n{level}_{probe['relation']}_{side}"
        if name not in self._joined:
            self._joined.add(name)
            lists = self._graph.lists(probe["relation"])
            if side != "all":
                own = F.col("vertex")
                lists = lists.withColumn("list", F.filter("list", lambda x: x > own if side == "above" else x < own))
            self.frame = self.frame.join(lists.toDF(f"v{level}", name), f"v{level}", "left")
        return F.coalesce(name, F.array())

    def _select(self, selection):
        probes = selection["probes"]
        if "parent" in selection:
            members = F.col(f"s{selection['parent']}")
        else:
            members, probes = self._list(probes[0], selection), probes[1:]
        members = F.filter(members, lambda vertex: self._in_range(selection, vertex))
        for probe in probes:
            members = (F.array_except if probe["absent"] else F.array_intersect)(members, self._list(probe, selection))
        return members


def placements(plan, sizes):
    """The ways to place the tail, given the sizes of its pools."""
    if any(size < pool["least"] for size, pool in zip(sizes, plan["pools"])):
        return 0
    return sum(
        term["coefficient"] * math.prod(max(sizes[factor["pool"]] - factor["less"], 0) for factor in term["factors"])
        for term in plan["terms"]
    )


def count_plan(graph, plan):
    matches = Matches(graph, plan)
    sizes = [matches.pool_size(pool).alias(f"p{at}") for at, pool in enumerate(plan["pools"])]
    tallies = matches.frame.groupBy(*sizes).count()
    return tallies.rdd.map(lambda row: placements(plan, row[:-1]) * row[-1]).sum()


def count_plans(bundle):
    plans = bundle.task["plans"]
    if not plans:
        return {"counts": []}
    with bundle.step("Reading the graph", 0, 0.1, 6):
        graph = (LocationGraph if "location" in bundle.task else BundledGraph)(bundle)
    counts = []
    for at, entry in enumerate(plans):
        begin, end = [0.1 + 0.9 * done / len(plans) for done in (at, at + 1)]
        with bundle.step(entry["title"], begin, end, 3 + len(entry["plan"]["levels"])):
            counts.append(str(count_plan(graph, entry["plan"])))
    return {"counts": counts}
