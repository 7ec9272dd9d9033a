"""Reads a Parquet or CSV location. Columns are renamed by position first, so no user's text reaches an expression."""
import re

from pyspark.errors import AnalysisException
from pyspark.sql import functions as F

from weft_bundle import Refusal, cause_of

SEPARATORS = {"\t": "tabs", "::": "double colons", ",": "commas", ";": "semicolons", "|": "bars", " ": "spaces"}
COMMENT = r"^\s*[#%]"
SAMPLED_LINES = 2


def is_number(text):
    return re.fullmatch(r"\s*[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\s*", text or "") is not None


def best_named(names, patterns, taken=()):
    """The position of the name that fits the earliest pattern, or None."""
    plain = [re.sub(r"[\W_]", "", name.lower()) for name in names]
    fits = (at for pattern in patterns for at, name in enumerate(plain) if re.search(pattern, name))
    return next((at for at in fits if at not in taken), None)


def with_order(frame):
    """Columns c0, c1 and so on, and `order`, which rises through the files as they are sorted by name."""
    order = F.struct("_metadata.file_path", "_metadata.file_block_start", F.monotonically_increasing_id())
    return frame.select("*", order).toDF(*(f"c{at}" for at in range(len(frame.columns))), "order")


def read_parquet(spark, location, _roles):
    frame = spark.read.parquet(location["url"])
    return with_order(frame), frame.columns, "Parquet"


def read_csv(spark, location, roles):
    lines = with_order(spark.read.text(location["url"]))
    lines = lines.withColumn("c0", F.regexp_replace("c0", "^\ufeff", "")).where(F.trim("c0") != "")
    sample = [row[0] for row in lines.select("c0").head(1)]
    # Only where the text opens with a comment, since an id may begin like one.
    if sample and re.match(COMMENT, sample[0]):
        lines = lines.where(~F.col("c0").rlike(COMMENT))
        sample = [row[0] for row in lines.select("c0").head(1)]
    if not sample:
        raise Refusal(f"{location['url']} has no rows.")
    separator = location.get("separator") or next((one for one in SEPARATORS if one in sample[0]), ",")
    width = len(sample[0].split(separator))

    def cut(frame):
        line = F.regexp_replace(F.trim("c0"), " +", " ") if separator == " " else F.col("c0")
        schema = ", ".join(f"c{at} string" for at in range(width))
        cells = F.from_csv(line, F.lit(schema), {"sep": separator, "escape": '"'}).alias("cells")
        return frame.select(cells, "order").select("cells.*", "order")

    first, *rest = [[cell or "" for cell in row[:width]] for row in cut(lines.limit(SAMPLED_LINES)).collect()]
    header = location.get("header")
    if header is None:
        given = [location.get(role["key"]) for role in roles]
        named = any(isinstance(column, str) and column in first and not is_number(column) for column in given)
        known = any(best_named([cell for cell in first if len(cell) > 1], role["names"]) is not None for role in roles)
        worded = not any(map(is_number, first)) and any(is_number(cell) for row in rest for cell in row)
        header = named or known or worded
    description = f"text separated by {SEPARATORS.get(separator, repr(separator))}"
    if header:
        # Each file of a folder has its own.
        return cut(lines.where(F.col("c0") != sample[0])), first, f"{description}, with a header"
    return cut(lines), [""] * width, f"{description}, with no header"


def position_of(column, names, url):
    if column in names:
        return names.index(column)
    if str(column).isdigit() and 1 <= int(column) <= len(names):
        return int(column) - 1
    known = ", ".join(names) if any(names) else f"1 to {len(names)}"
    raise Refusal(f'{url} has no column "{column}". Its columns are {known}.')


def choose_columns(location, roles, names):
    """By role: those that were given, then those with a usual name, then the first that are left."""
    chosen = {}
    wanted = [role for role in roles if location.get(role["key"], "") is not None]
    for role in wanted:
        if role["key"] in location:
            chosen[role["key"]] = position_of(location[role["key"]], names, location["url"])
    if len(set(chosen.values())) < len(chosen):
        raise Refusal(f"One column of {location['url']} is given for two purposes.")
    for role in wanted:
        at = None if role["key"] in chosen else best_named(names, role["names"], chosen.values())
        if at is not None:
            chosen[role["key"]] = at
    for role in wanted:
        free = [at for at in range(len(names)) if at not in chosen.values()]
        if role["key"] in chosen or (role["key"] == "value" and (any(names) or not free)):
            continue
        if not free:
            raise Refusal(f"{location['url']} has no column for the {role['title']}.")
        chosen[role["key"]] = free[0]
    return chosen


def read_location(bundle, location):
    """The usable rows: `from` and `to` as text, `order`, and `value` if there is one."""
    roles = bundle.task["roles"]
    read = read_parquet if location["format"] == "parquet" else read_csv
    try:
        table, names, description = read(bundle.spark, location, roles)
    except AnalysisException as error:
        raise Refusal(f"Spark cannot read {location['url']}. {cause_of(error)}") from error
    chosen = choose_columns(location, roles, names)
    columns = [F.col(f"c{chosen[key]}").cast("string").alias(key) for key in ("from", "to")]
    usable = (F.col("from") != "") & (F.col("to") != "")
    if "value" in chosen:
        columns.append(F.expr(f"try_cast(c{chosen['value']} as float)").alias("value"))
        usable &= F.abs("value") < float("inf")
    rows = table.select(*columns, "order")
    total, kept = rows.agg(F.count("*"), F.count(F.when(usable, 1))).first()

    titles = [f'{at + 1} ("{name}")' if name else at + 1 for at, name in enumerate(names)]
    used = [role for role in roles if role["key"] in chosen]
    reading = ", ".join(f"{role['title']} from column {titles[chosen[role['key']]]}" for role in used)
    note = f"Read {total:,} rows of {location['url']} as {description}: {reading}."
    if kept == 0:
        raise Refusal(f"{note} None of them can be used.")
    if kept < total:
        note += f" Skipped for a missing id or a value that is not a finite number: {total - kept:,}."
    bundle.notes.append(note)
    return rows.where(usable)
