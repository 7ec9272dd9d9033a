// Draw j of a range is the place that a keyed random permutation sends j to, so each edge drawn has its own thread,
// and a hub costs its fan-out. The draws are those of native/core/sampling/draw.h, which explains them.
fn shuffled_place(key: u32, draw: u32, size: u32) -> u32 {
  var place = draw;
  for (var turn = 0u; turn < 24u; turn++) {
    let word = random_word(key, turn);
    let pivot = word % size;
    let mirror = select(pivot + size - place, pivot - place, pivot >= place);
    if (mix_word(mix_word(word) + max(mirror, place)) >> 31u == 1u) { place = mirror; }
  }
  return place;
}

fn uniform_place(key: u32, draw: u32, size: u32) -> u32 {
  var word = random_word(key, draw);
  for (var attempt = 0u; word - word % size > 0u - size; attempt++) { word = random_word(word, attempt); }
  return word % size;
}

fn entry_at(candidates: Candidates, place: u32) -> u32 {
  var low = 0u;
  var high = candidates.gaps;
  while (low < high) {
    let middle = low + (high - low) / 2u;
    let before = left_out(candidates.first_gap + middle) - middle <= candidates.start + place;
    if (before) { low = middle + 1u; } else { high = middle; }
  }
  return candidates.start + place + low;
}

fn range_of(at: u32) -> u32 {
  var low = 0u;
  var high = params.ranges - 1u;
  while (low < high) {
    let middle = low + (high - low + 1u) / 2u;
    if (firsts(middle) <= at) { low = middle; } else { high = middle - 1u; }
  }
  return low;
}

fn visit(at: u32) {
  let range = range_of(at);
  let kind = range % params.type_count;
  let candidates = candidates_of(range);
  var place = at - firsts(range);
  if (!come_whole(candidates, fan_outs(kind))) {
    let key = random_word(random_word(params.seed, kind), node_of(range));
    if (params.replace != 0u) {
      place = uniform_place(key, place, candidates.count);
    } else {
      place = shuffled_place(key, place, candidates.count);
    }
  }
  set_entries(at, vec2u(entry_at(candidates, place), 0u));
  set_types(at, i32(kind));
}
