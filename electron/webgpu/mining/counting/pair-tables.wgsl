// The table of one root for the sums of native/core/ops/pair_sums.h. Each higher end has a slot: the number of
// neighbours that it shares with the root, and then their bitmap over the root's row. After the slots and their
// keys come spare bitmaps, for the root's highest lower neighbours.
const BY_SEARCH = 0x80000000u;

struct Root { first: u32, higher: u32, last: u32, words: u32, keys: u32, first_spare: u32 }
var<private> root: Root;

fn open_root() {
  root.first = first_entry(task.root);
  root.higher = first_higher(task.root);
  root.last = first_entry(task.root + 1u);
  root.words = (root.last - root.first + 31u) / 32u;
  root.keys = cell_of(task.slots);
  root.first_spare = root.higher - (task.extra & ~BY_SEARCH);
}

fn cell_of(slot: u32) -> u32 { return task.table + slot * (1u + root.words); }

fn spare_of(entry: u32) -> u32 {
  return root.keys + select(0u, task.slots, task.shift != 0u) + (entry - root.first_spare) * root.words;
}

// Where only edges count, the slots are those of the root's higher neighbours, and `own_entry` is the end's.
fn direct_slot(end: u32, own_entry: u32) -> u32 {
  return select(end - task.root - 1u, own_entry - root.higher, params.adjacent_only != 0u);
}

fn start_upward() {
  if ((task.extra & BY_SEARCH) == 0u) {
    start_walk(root.last);
  } else {
    walk.stop = min(walk.stop, (root.last - root.first) * (root.last - root.higher));
  }
}

// Next to a hub, it is quicker to look for each higher neighbour in each middle's row than to read those rows.
fn next_upward() -> bool {
  if ((task.extra & BY_SEARCH) == 0u) { return next_wedge(true); }
  if (walk.next >= walk.stop) { return false; }
  let ends = root.last - root.higher;
  wedge.entry = root.first + walk.next / ends;
  wedge.middle = indices(wedge.entry);
  let end = indices(root.higher + walk.next % ends);
  wedge.onward = entry_of(first_entry(wedge.middle), first_entry(wedge.middle + 1u), end);
  wedge.end = select(end, task.root, wedge.onward == NONE);
  walk.next += LANES;
  return true;
}
