"""Reads a Parquet or CSV location. Columns are renamed by position first, so no user's text reaches an expression."""
import re

from pyspark.errors import AnalysisException
from pyspark.sql import functions as F

from weft_bundle import Refusal, cause_of
from weft_layout import SEPARATORS, best_named, guess_layout

COMMENT = r"^\s*[#%]"
SAMPLED_LINES = 1000
BLANKS = " \t"
# What Spark reads a byte that is not UTF-8 as.
UNDECODED = "\ufffd"


def with_order(frame):
    """Columns c0, c1 and so on, and `order`, which rises through the files as they are sorted by name."""
    order = F.struct("_metadata.file_path", "_metadata.file_block_start", F.monotonically_increasing_id())
    return frame.select("*", order).toDF(*(f"c{at}" for at in range(len(frame.columns))), "order")


def read_parquet(spark, location, _roles):
    frame = spark.read.parquet(location["url"])
    return with_order(frame), frame.columns, "Parquet"


def trimmed(column):
    return F.btrim(column, F.lit(BLANKS))


def evened(line, separator):
    """Edge lists mix tabs with spaces."""
    if separator not in (" ", "\t"):
        return line
    spaced = F.regexp_replace(trimmed(line), f"[{BLANKS}]+", separator)
    return spaced if separator == " " else F.when(line.contains("\t"), line).otherwise(spaced)


def read_csv(spark, location, roles):
    lines = with_order(spark.read.text(location["url"]))
    lines = lines.withColumn("c0", F.regexp_replace("c0", "^\ufeff", "")).where(trimmed("c0") != "")
    opens_with_comment = any(re.match(COMMENT, row[0]) for row in lines.select("c0").head(1))
    # An id may begin like a comment, so in other text the mark needs a space after it.
    lines = lines.where(~F.col("c0").rlike(COMMENT if opens_with_comment else f"{COMMENT} "))
    sample = [row[0] for row in lines.select("c0").head(SAMPLED_LINES)]
    if not sample:
        raise Refusal(f"{location['url']} has no rows.")
    if "\0" in sample[0]:
        raise Refusal(f"{location['url']} is not UTF-8 text.")
    separator, width, names, heading = guess_layout(sample, location, roles)
    if heading:
        # Each file of a folder has its own.
        lines = lines.where(~F.col("c0").isin(heading))
    schema = ", ".join(f"c{at} string" for at in range(width))
    options = {"sep": separator, "escape": '"', "ignoreLeadingWhiteSpace": "true", "ignoreTrailingWhiteSpace": "true"}
    cells = F.from_csv(evened(F.col("c0"), separator), F.lit(schema), options).alias("cells")
    title = SEPARATORS.get(separator, repr(separator))
    description = f"text separated by {title}, with {'a' if names else 'no'} header"
    return lines.select(cells, "order").select("cells.*", "order"), names or [""] * width, description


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
    columns = [trimmed(F.col(f"c{chosen[key]}").cast("string")).alias(key) for key in ("from", "to")]
    usable = (F.col("from") != "") & (F.col("to") != "")
    if "value" in chosen:
        columns.append(F.expr(f"try_cast(c{chosen['value']} as float)").alias("value"))
        usable &= F.abs("value") < float("inf")
    rows = table.select(*columns, "order")
    undecoded = F.concat("from", "to").contains(UNDECODED)
    total, kept, garbled = rows.agg(F.count("*"), *(F.count(F.when(test, 1)) for test in (usable, undecoded))).first()

    titles = [f'{at + 1} ("{name}")' if name else at + 1 for at, name in enumerate(names)]
    used = [role for role in roles if role["key"] in chosen]
    reading = ", ".join(f"{role['title']} from column {titles[chosen[role['key']]]}" for role in used)
    note = f"Read {total:,} rows of {location['url']} as {description}: {reading}."
    if kept == 0:
        raise Refusal(f"{note} None of them can be used.")
    if kept < total:
        note += f" Skipped for a missing id or a value that is not a finite number: {total - kept:,}."
    if garbled:
        note += f" With an id that is not UTF-8, and so may be taken for another: {garbled:,}."
    bundle.notes.append(note)
    return rows.where(usable)
