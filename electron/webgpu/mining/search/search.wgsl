// Runs a plan's steps with the crew of shared/crew.ts. Levels, sets and pools are all one loop over a list, so that
// the threads of a workgroup mostly run the same code whatever they are at, and can stop after any vertex.

// The words of a worker's header.
const STATUS = 0u;
const AT_STEP = 1u;
const BASE = 2u;
const FOUND = 3u;
const CHANGE = 4u;
// 1 + the step of the level that the worker can share. Only its own thread writes this.
const OFFER = 5u;

const WITHOUT_WORK = 0u;
const WAITS = 1u;
const OPENS = 2u;
const SCANS = 3u;

// `base` is the step of the worker's outermost level. A set has `found` vertices so far. So has a pool, and each
// that passes changes that by `change`.
struct Worker { status: u32, step: u32, base: u32, found: u32, change: u32 }
var<private> worker: Worker;
var<private> scan: Scan;

// Each candidate of a level stands for this much of its root.
fn unit_of(level: u32) -> f32 { return bitcast<f32>(state(vertex_at(level) + 1u)); }
fn set_unit(level: u32, unit: f32) { set_state(vertex_at(level) + 1u, bitcast<u32>(unit)); }

// Roots are taken in a scattered order, so that any run of them is a fair sample and the time left can be told.
fn start_root(turn: u32) {
  var root = 0u;
  var multiple = turn;
  for (var bits = params.root_step; bits != 0u; bits >>= 1u) {
    root += multiple * (bits & 1u);
    root -= select(0u, params.roots, root >= params.roots);
    multiple = 2u * multiple - select(0u, params.roots, 2u * multiple >= params.roots);
    spent++;
  }
  root += params.first_root;
  worker = Worker(SCANS, 0u, 0u, 0u, 0u);
  scan = Scan(root, root + 1u, 0u, NONE);
  set_unit(0u, 1.0);
}

// Goes on with the candidates of the level that the current step lies under.
fn back_up() {
  if (worker.step == worker.base) {
    worker.status = WITHOUT_WORK;
    return;
  }
  worker.step = field(worker.step, PREVIOUS);
  worker.status = SCANS;
  scan = load_scan(worker.step);
}

fn go_on(kept: Scan) {
  save_scan(scan_at(worker.step), kept);
  worker.step++;
  worker.status = OPENS;
}

fn open_step(kind: u32) {
  let step = worker.step;
  let range = range_of(step);
  scan = cut(cheapest_scan(step), range);
  worker.status = SCANS;
  worker.found = 0u;
  worker.change = 1u;
  let size = scan.last - scan.next;
  if (kind == LEVEL) {
    let level = field(step, DEPTH);
    set_unit(level, unit_of(level - 1u) / f32(max(size, 1u)));
  }
  if (kind != POOL) { return; }
  worker.found -= taken_from(step, range);
  let tests = tests_in(step, scan);
  if (tests == 0u) {
    worker.found += size;
    scan.next = scan.last;
  } else if (tests == 1u) {
    // One list less another is found from their intersection, which may be far cheaper.
    let probe = scan.first_test + u32(scan.first_test == scan.passed);
    let row = row_of(probe);
    if (row.absent && row.last - row.first < size) {
      worker.found += size;
      worker.change = NONE;
      scan = cut(Scan(row.first, row.last, field(step, FIRST_PROBE), probe), range);
    }
  }
}

// Negative, zero or positive as the levels up to this one sort before, with or after a row of the plan's words.
fn compare_with(row: u32, last: u32) -> i32 {
  var level = 0u;
  while (level < last && matched(level) == plan(row + level)) { level++; }
  spent += level;
  return i32(matched(level)) - i32(plan(row + level));
}

fn try_candidate(vertex: u32) {
  let level = field(worker.step, DEPTH);
  var good = true;
  for (var others = field(worker.step, FIRST); others != 0u; others &= others - 1u) {
    good &= matched(firstTrailingBit(others)) != vertex;
    spent++;
  }
  set_state(vertex_at(level), vertex);
  kept_probe = NONE;
  let strict = i32(level + 1u == params.levels);
  if (params.after != NONE && compare_with(params.after, level) < strict) { good = false; }
  if (params.before != NONE && compare_with(params.before, level) > -strict) {
    good = false;
    scan.next = scan.last;
  }
  if (good) { go_on(scan); }
}

// Returns false if the step is to be given up.
fn scan_step(kind: u32) -> bool {
  let step = worker.step;
  let last_test = field(step, LAST_PROBE);
  let applied = last_test - field(step, FIRST_PROBE);
  let room = field(step, FIRST);
  let capacity = field(step, LAST) - room;
  let least = field(step, LEAST);
  if (kind == SET && tests_in(step, scan) == 0u) {
    if (scan.last - scan.next < least) { return false; }
    go_on(Scan(scan.next, scan.last, applied, NONE));
    return true;
  }
  var stopped_at = NONE;
  for (; scan.next < scan.last && stopped_at == NONE && has_fuel(); spent++) {
    var vertex = scan.next;
    if (step != 0u) { vertex = item(scan.next); }
    scan.next++;
    if (step != 0u && !passes(vertex, scan.first_test, last_test, scan.passed)) { continue; }
    if (kind == LEVEL || (kind == SET && worker.found == capacity)) {
      stopped_at = vertex;
    } else {
      if (kind == SET) { set_state(rooms() + room + worker.found, vertex); }
      worker.found += worker.change;
    }
  }
  if (stopped_at != NONE) {
    if (kind == LEVEL) { try_candidate(stopped_at); } else { go_on(inherited(step)); }
  } else if (scan.next == scan.last) {
    if (kind == LEVEL || i32(worker.found) < i32(least)) { return false; }
    if (kind == POOL) {
      go_on(Scan(worker.found, 0u, 0u, 0u));
    } else {
      go_on(Scan(IN_ROOM + room, IN_ROOM + room + worker.found, applied, NONE));
    }
  }
  return true;
}

// Returns false if the match must wait for the rows to be drained.
fn list_match() -> bool {
  if (control(OWN) >= params.capacity) { return false; }
  let row = add_control(OWN, 1u);
  if (row >= params.capacity) { return false; }
  for (var level = 0u; level < params.levels; level++) { set_output(row * params.levels + level, matched(level)); }
  spent += params.levels;
  return true;
}

fn take_step() {
  let kind = field(worker.step, KIND);
  if (kind != END) {
    if (worker.status == OPENS) { open_step(kind); }
    if (scan_step(kind)) { return; }
  } else if (params.mode == LIST) {
    if (!list_match()) {
      spent = params.fuel;
      return;
    }
  } else {
    count_tail();
  }
  back_up();
}

// Finds the outermost level that has candidates to spare, and returns how much of the root is left.
fn take_stock() -> f32 {
  var left = 0.0;
  var offer = 0u;
  var step = worker.step;
  if (field(step, KIND) != LEVEL || worker.status == OPENS) {
    step = field(step, PREVIOUS);
    left = unit_of(field(step, DEPTH));
  }
  for (; step != NONE && step >= worker.base; step = field(step, PREVIOUS)) {
    let candidates = state(scan_at(step) + 1u) - state(scan_at(step));
    left += f32(candidates) * unit_of(field(step, DEPTH));
    if (candidates > u32(step == worker.step)) { offer = step + 1u; }
  }
  set_state(own + OFFER, offer);
  return left;
}

@compute @workgroup_size(THREADS)
fn work(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let number = thread_number(id, thread);
  own = number * params.worker_words;
  if (number >= params.workers || state(own + STATUS) == WAITS) { return; }
  worker = Worker(
    state(own + STATUS), state(own + AT_STEP), state(own + BASE), state(own + FOUND), state(own + CHANGE));
  scan = load_scan(worker.step);
  kept_probe = NONE;
  total_copy = number % TOTAL_COPIES;
  loop {
    let stops = !has_fuel();
    if (stops || (worker.status == WITHOUT_WORK && params.tally_limbs != 0u)) { flush_count(); }
    if (stops) { break; }
    if (worker.status == WITHOUT_WORK) {
      let turn = take_root();
      if (turn == NONE) {
        worker.status = WAITS;
        wait_for_work(number);
        spent = params.fuel;
        continue;
      }
      start_root(turn);
    }
    take_step();
    spent += 4u;
  }
  save_scan(scan_at(worker.step), scan);
  set_state(own + STATUS, worker.status);
  set_state(own + AT_STEP, worker.step);
  set_state(own + BASE, worker.base);
  set_state(own + FOUND, worker.found);
  set_state(own + CHANGE, worker.change);
  set_state(own + OFFER, 0u);
  var left = 0.0;
  if (worker.status >= OPENS) { left = take_stock(); }
  end_round(left);
}

// The taker gets the later half of a level's candidates, and a copy of all that lies above it.
@compute @workgroup_size(THREADS)
fn share(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let number = thread_number(id, thread);
  own = number * params.worker_words;
  if (number >= params.workers || state(own + OFFER) == 0u) { return; }
  let taker = take_idle_worker();
  if (taker == NONE) { return; }
  let theirs = taker * params.worker_words;
  let shift = theirs - own;
  let given = state(own + OFFER) - 1u;
  for (var at = vertex_at(0u); at < scan_at(given); at++) { set_state(at + shift, state(at)); }
  for (var step = 0u; step < given; step++) {
    let kept = load_scan(step);
    if (field(step, KIND) != SET || kept.next != IN_ROOM + field(step, FIRST)) { continue; }
    for (var at = rooms() + kept.next - IN_ROOM; at < rooms() + kept.last - IN_ROOM; at++) {
      set_state(at + shift, state(at));
    }
  }
  var rest = load_scan(given);
  rest.next += (rest.last - rest.next) / 2u;
  set_state(scan_at(given) + 1u, rest.next);
  save_scan(scan_at(given) + shift, rest);
  set_state(theirs + STATUS, SCANS);
  set_state(theirs + AT_STEP, given);
  set_state(theirs + BASE, given);
}
