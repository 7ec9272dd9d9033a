// The pivot search of native/core/ops/cliques.h, for the crew of shared/crew.ts. Sets and rows are `quads` vectors
// of 128 bits. A worker's state is a header, a survey, and a frame for each number of held vertices: a node, and
// its set. A node needs nothing but its root's matrix, so a frame can be given away whole.
const HEADER = 0u;
const SURVEY = 1u;
const FRAMES = 2u;
const MOST_GIVEN = 32u;

// `held` is 0 without work. The frames from `base` to `held` are the worker's own.
struct Worker { root: u32, base: u32, held: u32, status: u32 }
const WAITS = 1u;
const OFFERS = 2u;

// Without a pivot, the node's candidates are being surveyed for one. With it, each candidate that is not its
// neighbour is taken out in turn, and held by a child.
struct Node { pivots: u32, size: u32, pivot: u32 }
struct Survey { next: u32, best: u32, fewest_strangers: u32, edge_ends: u32 }
const NEW_SURVEY = Survey(0u, NONE, NONE, 0u);

var<private> own: u32;
var<private> worker: Worker;
var<private> node: Node;
var<private> survey: Survey;
// Leaves wait here while they are of one kind, since all workers add to the same few cells.
var<private> tally_cell: u32;
var<private> tallied: vec3u;

fn frame(held: u32) -> u32 { return FRAMES + (held - 1u) * (1u + params.quads); }
fn set_of(held: u32) -> u32 { return own + frame(held) + 1u; }
fn row_of(member: u32) -> u32 { return (worker.root * params.width + member) * params.quads; }
fn save_node() { set_state(own + frame(worker.held), vec4u(node.pivots, node.size, node.pivot, 0u)); }

fn load_node() {
  let saved = state(own + frame(worker.held));
  node = Node(saved.x, saved.y, saved.z);
}

fn count_bits(bits: vec4u) -> u32 { return dot(countOneBits(bits), vec4u(1u)); }

// Of bits that are not all 0.
fn lowest_bit(bits: vec4u) -> u32 {
  let places = firstTrailingBit(bits) | vec4u(0u, 32u, 64u, 96u);
  return min(min(places.x, places.y), min(places.z, places.w));
}

fn first_bits(count: u32) -> vec4u {
  let starts = vec4u(0u, 32u, 64u, 96u);
  let each = max(vec4u(count), starts) - starts;
  return select((vec4u(1u) << (each % 32u)) - 1u, vec4u(NONE), each >= vec4u(32u));
}

fn take_out(member: u32) {
  let at = set_of(worker.held) + member / 128u;
  let bit = select(vec4u(), vec4u(1u << (member % 32u)), vec4u(0u, 1u, 2u, 3u) == vec4u(member / 32u % 4u));
  set_state(at, state(at) & ~bit);
  node.size--;
}

fn add_to_cell(cell: u32, count: u32) {
  if (count != 0u && add_leaves(2u * cell, count) > ~count) { add_leaves(2u * cell + 1u, 1u); }
}

fn flush_leaves() {
  if (tallied.x == 0u) { return; }
  let columns = params.width + 1u;
  add_to_cell(tally_cell, tallied.x);
  add_to_cell(tally_cell + columns, tallied.y);
  add_to_cell(tally_cell + 2u * columns, tallied.z);
  tallied = vec3u();
}

// Ends the node. `leaves` counts those with its held vertices, with one more, and with two more.
fn finish_node(pivots: u32, leaves: vec3u) {
  if (leaves.x != 0u) {
    let cell = worker.held * (params.width + 1u) + pivots;
    if (cell != tally_cell) { flush_leaves(); }
    tally_cell = cell;
    tallied += leaves;
  }
  worker.held = select(worker.held - 1u, 0u, worker.held == worker.base);
  if (worker.held != 0u) { load_node(); }
}

fn start_root(root: u32) {
  let size = sizes(params.first_root + root);
  worker = Worker(root, 1u, 1u, 0u);
  node = Node(0u, size, NONE);
  survey = NEW_SURVEY;
  for (var quad = 0u; quad < params.quads; quad++) {
    set_state(set_of(1u) + quad, first_bits(size - min(size, 128u * quad)));
  }
}

// Counts each candidate's neighbours among the others. One that has them all is a pivot with no children, and
// leaves at once. Returns whether it got to the end.
fn survey_candidates(only_edges: bool) -> bool {
  let candidates = set_of(worker.held);
  while (survey.next < 128u * params.quads && has_fuel()) {
    let start = survey.next & ~127u;
    let unseen = state(candidates + start / 128u) & ~first_bits(survey.next - start);
    spent += 1u;
    if (all(unseen == vec4u())) {
      survey.next = start + 128u;
      continue;
    }
    let member = start + lowest_bit(unseen);
    survey.next = member + 1u;
    let row = row_of(member);
    var neighbours = 0u;
    for (var quad = 0u; quad < params.quads; quad++) {
      neighbours += count_bits(state(candidates + quad) & matrices(row + quad));
    }
    spent += params.quads;
    survey.edge_ends += neighbours;
    let strangers = node.size - 1u - neighbours;
    if (strangers == 0u && !only_edges) {
      take_out(member);
      node.pivots++;
    } else if (strangers < survey.fewest_strangers) {
      survey.fewest_strangers = strangers;
      survey.best = member;
    }
  }
  return survey.next >= 128u * params.quads;
}

// The first candidate that is not the pivot's neighbour, or NONE.
fn next_stranger() -> u32 {
  var member = NONE;
  for (var quad = 0u; quad < params.quads && member == NONE; quad++) {
    let strangers = state(set_of(worker.held) + quad) & ~matrices(row_of(node.pivot) + quad);
    if (any(strangers != vec4u())) { member = 128u * quad + lowest_bit(strangers); }
  }
  return member;
}

// Moves a stranger out of the node and into a child, whose set is written at `child_set`.
fn make_child(member: u32, child_set: u32) -> Node {
  take_out(member);
  save_node();
  var child = Node(node.pivots, 0u, NONE);
  for (var quad = 0u; quad < params.quads; quad++) {
    let bits = state(set_of(worker.held) + quad) & matrices(row_of(member) + quad);
    set_state(child_set + quad, bits);
    child.size += count_bits(bits);
  }
  return child;
}

fn branch() {
  let member = next_stranger();
  survey = NEW_SURVEY;
  if (member == NONE) {
    node = Node(node.pivots + 1u, node.size, NONE);
    return;
  }
  if (worker.held >= control(OWN)) { max_control(OWN, worker.held + 1u); }
  if (worker.held == params.depth) {
    // The host sees that the search went too deep, and gives up.
    worker.held = 0u;
    return;
  }
  node = make_child(member, set_of(worker.held + 1u));
  worker.held++;
}

fn take_step() {
  let has_pivot = node.pivot != NONE;
  let only_edges = params.most - worker.held == 2u;
  var leaves = vec3u();
  if (worker.held + node.pivots + node.size + u32(has_pivot) >= params.least) {
    if (has_pivot) {
      branch();
      return;
    }
    if (node.size > 1u && !survey_candidates(only_edges)) { return; }
    if (node.size <= 1u) {
      node.pivots += node.size;
      leaves.x = 1u;
    } else if (only_edges) {
      leaves = vec3u(1u, node.size, survey.edge_ends / 2u);
    } else {
      node.pivot = survey.best;
      take_out(node.pivot);
      return;
    }
  }
  finish_node(node.pivots, leaves);
}

fn load_worker(number: u32) {
  own = number * (params.worker_words / 4u);
  let header = state(own + HEADER);
  worker = Worker(header.x, header.y, header.z, header.w);
}

fn save_survey(of_worker: u32, saved: Survey) {
  set_state(of_worker + SURVEY, vec4u(saved.next, saved.best, saved.fewest_strangers, saved.edge_ends));
}

fn save_worker() { set_state(own + HEADER, vec4u(worker.root, worker.base, worker.held, worker.status)); }

@compute @workgroup_size(THREADS)
fn work(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let number = thread_number(id, thread);
  if (number >= params.workers) { return; }
  load_worker(number);
  if (worker.status == WAITS) { return; }
  if (worker.held != 0u) { load_node(); }
  let saved = state(own + SURVEY);
  survey = Survey(saved.x, saved.y, saved.z, saved.w);
  for (; has_fuel(); spent += 2u + 2u * params.quads) {
    if (worker.held == 0u) {
      let root = take_root();
      if (root == NONE) { break; }
      start_root(root);
    }
    take_step();
  }
  flush_leaves();
  worker.status = select(0u, OFFERS, worker.base < worker.held);
  if (worker.held != 0u) {
    save_node();
    save_survey(own, survey);
  } else if (control(NEXT_ROOT) >= params.roots) {
    worker.status = WAITS;
    wait_for_work(number);
  }
  save_worker();
  end_round(select(0.0, 1.0, worker.base == 1u && worker.held != 0u));
}

// The outermost frame's next children go to a worker each, and what is left of it to one more.
@compute @workgroup_size(THREADS)
fn share(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let number = thread_number(id, thread);
  if (number >= params.workers) { return; }
  load_worker(number);
  if (worker.status != OFFERS) { return; }
  let innermost = worker.held;
  worker.held = worker.base;
  load_node();
  for (var given = 0u; worker.held == worker.base; given++) {
    let taker = take_idle_worker();
    if (taker == NONE) { break; }
    let theirs = taker * (params.worker_words / 4u);
    let member = next_stranger();
    var held = worker.held;
    if (member != NONE && given < MOST_GIVEN) {
      held++;
      let child = make_child(member, theirs + frame(held) + 1u);
      set_state(theirs + frame(held), vec4u(child.pivots, child.size, child.pivot, 0u));
      save_survey(theirs, NEW_SURVEY);
    } else {
      for (var at = frame(held); at < frame(held + 1u); at++) { set_state(theirs + at, state(own + at)); }
      worker.base++;
    }
    set_state(theirs + HEADER, vec4u(worker.root, held, held, 0u));
  }
  worker.held = innermost;
  save_worker();
}
