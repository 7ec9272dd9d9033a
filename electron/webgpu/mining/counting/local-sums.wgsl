// The sums of native/core/ops/local_sums.h. A thread takes a fixed stretch of entries, whatever rows they are in,
// and adds what it sees of each row to that vertex's two words in `seen`. Then a thread takes each vertex.
const STRETCH = 32u;

fn row_of(entry: u32) -> u32 {
  var vertex = params.first_vertex;
  for (var span = params.last_vertex - vertex; span > 1u; span -= span >> 1u) {
    let middle = vertex + (span >> 1u);
    vertex = select(vertex, middle, first_entry(middle) <= entry);
  }
  return vertex;
}

@compute @workgroup_size(THREADS)
fn over_entries(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  var entry = params.begin + thread_number(id, thread) * STRETCH;
  let last = min(entry + STRETCH, params.end);
  var diamond = Wide();
  var bull = Wide();
  var dart = Wide();
  var book = Wide();
  for (var vertex = row_of(entry); entry < last; vertex++) {
    let own = degree(vertex);
    var onward = 0u;
    var sides = 0u;
    for (let stop = min(last, first_entry(vertex + 1u)); entry < stop; entry++) {
      let other = degree(indices(entry));
      let count = triangles(entry);
      let pairs = pairs_of(count);
      onward += other - 1u;
      sides += count;
      diamond = plus(diamond, pairs);
      bull = plus(bull, times(product(count, own - 2u), other - 2u));
      dart = plus(dart, times(pairs, own - 3u));
      book = plus(book, times(pairs, count - 2u));
    }
    add_seen(2u * (vertex - params.first_vertex), onward);
    add_seen(2u * (vertex - params.first_vertex) + 1u, sides);
  }
  add_total(DIAMOND, thread, diamond);
  add_total(BULL, thread, bull);
  add_total(DART, thread, dart);
  add_total(BOOK, thread, book);
}

@compute @workgroup_size(THREADS)
fn over_vertices(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) thread: u32) {
  let vertex = params.begin + thread_number(id, thread);
  if (vertex >= params.end) { return; }
  let own = degree(vertex);
  let onward = seen(2u * (vertex - params.first_vertex));
  let count = seen(2u * (vertex - params.first_vertex) + 1u) / 2u;
  add_total(PATH4, thread, product(own - 1u, onward));
  add_total(FORK, thread, times(pairs_of(own - 1u), onward));
  add_total(PATH5, thread, product(onward, onward));
  add_total(PAW, thread, product(count, own - 2u));
  add_total(CRICKET, thread, times(pairs_of(own - 2u), count));
  add_total(TADPOLE, thread, product(count, onward));
  add_total(BOWTIE, thread, product(count, count - 1u));
}
