// What the solvers of stored systems share. A task is (row, entries, first slot, slots).
var<private> thread: u32;

// Sums a row's slots, in order, and YᵀY into the first.
fn merge_slots(slot: u32, slots: u32) {
  if (slots > 1u || has_gram) {
    for (var at = thread; at < system_quads(); at += THREADS) {
      var sum = vec4f();
      for (var other = slot; other < slot + slots; other++) { sum += systems(other * system_quads() + at); }
      let quad = at % (quads() + 1u);
      if (quad < quads()) { sum += gram(at / (quads() + 1u) * quads() + quad); }
      set_systems(slot * system_quads() + at, sum);
    }
  }
  storageBarrier();
}
