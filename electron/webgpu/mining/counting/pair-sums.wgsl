// The sums of native/core/ops/pair_sums.h, a wedge at a time, from the tables of gather-pairs.wgsl.
// Looking a vertex up in the root's row costs about as much as this many words of two bitmaps.
const SEARCH_COST = 16u;

fn bitmap_of(end: u32, own_entry: u32) -> u32 {
  var slot = direct_slot(end, own_entry);
  if (task.shift != 0u) { slot = hashed_slot(root.keys, end); }
  return cell_of(slot) + 1u;
}

// How many of the vertices in a bitmap are neighbours of the middle, which shares some with the root.
fn with_middle(theirs: u32) -> u32 {
  var count = 0u;
  if (wedge.entry < root.first_spare || degree(wedge.middle) < root.words / SEARCH_COST) {
    let last = first_entry(wedge.middle + 1u);
    for (var at = first_entry(wedge.middle); at < last; at++) {
      let entry = entry_of(root.first, root.last, indices(at));
      let bit = entry - root.first;
      if (entry != NONE) { count += (cells(theirs + bit / 32u) >> (bit % 32u)) & 1u; }
    }
    return count;
  }
  var own = spare_of(wedge.entry);
  if (wedge.entry >= root.higher) { own = bitmap_of(wedge.middle, wedge.entry); }
  for (var word = 0u; word < root.words; word++) { count += countOneBits(cells(own + word) & cells(theirs + word)); }
  return count;
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  if (!take_chunk(id, thread)) { return; }
  open_root();
  start_upward();
  var biclique = Wide();
  var biclique_with_edge = Wide();
  var wheel = Wide();
  var kite = Wide();
  var gem = Wide();
  var tailed_clique = Wide();
  var hatted_clique = Wide();
  var almost_clique = Wide();
  while (next_upward()) {
    if (wedge.end == task.root) { continue; }
    let own_entry = entry_of(root.higher, root.last, wedge.end);
    if (params.adjacent_only != 0u && own_entry == NONE) { continue; }
    let theirs = bitmap_of(wedge.end, own_entry);
    let common_count = cells(theirs - 1u);
    if (common_count < 2u && own_entry == NONE) { continue; }
    let root_triangles = triangles(wedge.entry);
    var of_all = 0u;
    if (root_triangles > 0u && common_count > 1u) { of_all = with_middle(theirs); }
    let with_another = product(of_all, common_count - 2u);
    if (params.adjacent_only == 0u) {
      biclique = plus(biclique, pairs_of(common_count - 1u));
      biclique_with_edge = plus(biclique_with_edge, with_another);
      wheel = plus(wheel, pairs_of(of_all));
    }
    if (own_entry == NONE) { continue; }
    kite = plus(kite, product(common_count - 1u, degree(wedge.middle) - 2u));
    gem = plus(gem, product(root_triangles - 1u, triangles(wedge.onward) - 1u));
    tailed_clique = plus(tailed_clique, product(of_all, root.last - root.first + degree(wedge.end) - 6u));
    hatted_clique = plus(hatted_clique, with_another);
    almost_clique = plus(almost_clique, pairs_of(of_all));
  }
  add_total(BICLIQUE, thread, biclique);
  add_total(BICLIQUE_WITH_EDGE, thread, biclique_with_edge);
  add_total(WHEEL, thread, wheel);
  add_total(KITE, thread, kite);
  add_total(GEM, thread, gem);
  add_total(TAILED_CLIQUE, thread, tailed_clique);
  add_total(HATTED_CLIQUE, thread, hatted_clique);
  add_total(ALMOST_CLIQUE, thread, almost_clique);
  check_loops();
}
