// Evaluates a plan's selections for one worker: see flat-plan.ts, and native/core/search/selector.h for the idea.
// A worker has little room, and a hub's sets do not fit in it. Such a set is left as its parent's list, with the
// probes that are still to be applied to it, and its users apply those themselves.

// A worker's state: a header, two words for each level, a scan for each step, and room for its sets.
const HEADER_WORDS = 8u;
const SCAN_WORDS = 4u;
var<private> own: u32;

fn vertex_at(level: u32) -> u32 { return own + HEADER_WORDS + 2u * level; }
fn matched(level: u32) -> u32 { return state(vertex_at(level)); }
fn scan_at(step: u32) -> u32 { return vertex_at(params.levels) + SCAN_WORDS * step; }
fn rooms() -> u32 { return scan_at(params.steps); }
fn field(step: u32, name: u32) -> u32 { return plan(step * STEP_WORDS + name); }

// The vertices from `next` to `last` that pass the step's probes from `first_test` on, all but `passed`. The places
// are entries of the graph, or with IN_ROOM, of the worker's room. A finished set is kept in the same form.
struct Scan { next: u32, last: u32, first_test: u32, passed: u32 }
const IN_ROOM = 0x80000000u;

fn load_scan(step: u32) -> Scan {
  let at = scan_at(step);
  return Scan(state(at), state(at + 1u), state(at + 2u), state(at + 3u));
}

fn save_scan(at: u32, scan: Scan) {
  set_state(at, scan.next);
  set_state(at + 1u, scan.last);
  set_state(at + 2u, scan.first_test);
  set_state(at + 3u, scan.passed);
}

fn item(place: u32) -> u32 {
  if (place >= IN_ROOM) { return state(rooms() + place - IN_ROOM); }
  return indices(place);
}

// The first place whose vertex is not less than `wanted`.
fn place_of(first: u32, last: u32, wanted: u32) -> u32 {
  var at = first;
  for (var span = last - first; span > 0u; spent++) {
    let half = span / 2u;
    let less = item(at + half) < wanted;
    at = select(at, at + half + 1u, less);
    span = select(half, span - half - 1u, less);
  }
  return at;
}

struct Row { first: u32, last: u32, bitmap: u32, absent: bool }
// Most scans have one test, so the last row is kept until a level's vertex changes.
var<private> kept_probe: u32;
var<private> kept_row: Row;

fn row_of(probe: u32) -> Row {
  if (probe != kept_probe) {
    let word = plan(probe);
    let at = 2u * ((word >> 6u) * params.vertices + matched((word >> 1u) & 31u));
    kept_probe = probe;
    kept_row = Row(rows(at), rows(at + 2u), rows(at + 1u), (word & 1u) != 0u);
  }
  return kept_row;
}

fn passes(vertex: u32, first_test: u32, last_test: u32, passed: u32) -> bool {
  var good = true;
  for (var probe = first_test; good && probe < last_test; probe++) {
    spent++;
    if (probe == passed) { continue; }
    let row = row_of(probe);
    var inside: bool;
    if (row.bitmap != NONE) {
      inside = ((bitmaps(row.bitmap + vertex / 32u) >> (vertex % 32u)) & 1u) != 0u;
    } else {
      spent += 32u - countLeadingZeros(row.last - row.first);
      inside = entry_of(row.first, row.last, vertex) != NONE;
    }
    good = inside != row.absent;
  }
  return good;
}

fn range_of(step: u32) -> vec2u {
  var range = vec2u(field(step, LOW), field(step, HIGH));
  let above = field(step, ABOVE);
  let below = field(step, BELOW);
  for (var levels = above | below; levels != 0u; levels &= levels - 1u) {
    let level = firstTrailingBit(levels);
    if (((above >> level) & 1u) != 0u) { range.x = max(range.x, matched(level) + 1u); }
    if (((below >> level) & 1u) != 0u) { range.y = min(range.y, matched(level)); }
    spent++;
  }
  return range;
}

fn cut(whole: Scan, range: vec2u) -> Scan {
  var scan = whole;
  if (range.x > 0u) { scan.next = place_of(scan.next, scan.last, range.x); }
  if (range.y < params.vertices) { scan.last = place_of(scan.next, scan.last, range.y); }
  return scan;
}

// The parent's list. Until a set is stored, its tests are counted from its first probe.
fn inherited(step: u32) -> Scan {
  let parent = field(step, PARENT);
  if (parent == NONE) { return Scan(0u, NONE, 0u, NONE); }
  return load_scan(parent);
}

// Scans whichever is shortest: the parent's list, or the row of a probe that it has not been through.
fn cheapest_scan(step: u32) -> Scan {
  let first = field(step, FIRST_PROBE);
  let last = field(step, LAST_PROBE);
  var scan = inherited(step);
  let applied = scan.first_test;
  var least = (scan.last - scan.next) / select(1u, 2u, applied > 1u);
  scan.first_test += first;
  for (var probe = first + applied; probe < last; probe++) {
    let row = row_of(probe);
    if (!row.absent && row.last - row.first < least) {
      least = row.last - row.first;
      scan = Scan(row.first, row.last, first, probe);
    }
    spent++;
  }
  return scan;
}

fn tests_in(step: u32, scan: Scan) -> u32 {
  return field(step, LAST_PROBE) - scan.first_test - u32(scan.passed != NONE);
}

// How many of the matched vertices a pool holds.
fn taken_from(step: u32, range: vec2u) -> u32 {
  var taken = 0u;
  for (var at = field(step, FIRST); at < field(step, LAST); at += 3u) {
    let vertex = matched(plan(at));
    taken += u32(vertex >= range.x && vertex < range.y && passes(vertex, plan(at + 1u), plan(at + 2u), NONE));
    spent++;
  }
  return taken;
}
