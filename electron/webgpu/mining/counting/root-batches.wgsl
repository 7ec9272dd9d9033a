// A thread's place in a batch of roots: see root-batches.ts.
const LANES = 8u;
const TASK_WORDS = 8u;
const BY_CHUNK = 1u;
const BY_CELL = 2u;

// The root's table starts with its slots. A hashed one has a `shift`, and then a key for each slot: its end, plus 1.
struct Task { root: u32, first_chunk: u32, table: u32, slots: u32, shift: u32, grain: u32, extra: u32 }
var<private> task: Task;

fn find_task(field: u32, wanted: u32) {
  var found = 0u;
  for (var span = params.tasks; span > 1u; span -= span >> 1u) {
    let middle = found + (span >> 1u);
    found = select(found, middle, tasks(middle * TASK_WORDS + field) <= wanted);
  }
  let at = found * TASK_WORDS;
  task = Task(
    tasks(at), tasks(at + 1u), tasks(at + 2u), tasks(at + 3u), tasks(at + 4u), tasks(at + 5u), tasks(at + 6u));
}

fn home_slot(end: u32) -> u32 { return (end * 0x9e3779b1u) >> task.shift; }

// NONE if no wedge has this end.
fn hashed_slot(keys: u32, end: u32) -> u32 {
  var slot = home_slot(end);
  var key = cells(keys + slot);
  while (key != end + 1u && key != 0u) {
    slot = (slot + 1u) & (task.slots - 1u);
    key = cells(keys + slot);
  }
  return select(slot, NONE, key == 0u);
}

// The wedge root-middle-end, with the entries of its two edges. Some have the root as their end.
struct Wedge { entry: u32, middle: u32, onward: u32, end: u32 }
var<private> wedge: Wedge;

// Wedges are numbered from 0 for each root, by the running sums in `before`. Those of the current middle go up to
// `limit`, and lie `shift` from their entries.
struct Walk { next: u32, stop: u32, base: u32, limit: u32, shift: u32 }
var<private> walk: Walk;

// A few lanes share a chunk. Returns false if there is none for this thread.
fn take_chunk(id: vec3u, thread: u32) -> bool {
  let chunk = params.begin + thread_number(id, thread) / LANES;
  if (chunk >= params.end) { return false; }
  find_task(BY_CHUNK, chunk);
  let first = (chunk - task.first_chunk) * task.grain;
  walk = Walk(first + thread % LANES, first + task.grain, 0u, 0u, 0u);
  return true;
}

// The middles are the root's neighbours up to the entry `last`.
fn start_walk(last: u32) {
  var entry = first_entry(task.root);
  walk.base = before(entry);
  walk.stop = min(walk.stop, before(last) - walk.base);
  for (var span = last - entry; span > 1u; span -= span >> 1u) {
    let middle = entry + (span >> 1u);
    entry = select(entry, middle, before(middle) - walk.base <= walk.next);
  }
  wedge.entry = entry - 1u;
}

// `upward` says whether `before` counts the ends from the root on, or those up to it.
fn next_wedge(upward: bool) -> bool {
  if (walk.next >= walk.stop) { return false; }
  if (walk.next >= walk.limit) {
    while (walk.next >= walk.limit) {
      wedge.entry++;
      walk.limit = before(wedge.entry + 1u) - walk.base;
    }
    wedge.middle = indices(wedge.entry);
    if (upward) {
      walk.shift = first_entry(wedge.middle + 1u) - walk.limit;
    } else {
      walk.shift = first_entry(wedge.middle) - (before(wedge.entry) - walk.base);
    }
  }
  wedge.onward = walk.next + walk.shift;
  wedge.end = indices(wedge.onward);
  walk.next += LANES;
  return true;
}
