// See native/core/counting/ranked_graph.h and wedge_index.h.
fn first_entry(vertex: u32) -> u32 { return rows(2u * vertex); }
fn first_higher(vertex: u32) -> u32 { return rows(2u * vertex + 1u); }
fn degree(vertex: u32) -> u32 { return first_entry(vertex + 1u) - first_entry(vertex); }
fn higher_count(vertex: u32) -> u32 { return first_entry(vertex + 1u) - first_higher(vertex); }

fn higher_entry(vertex: u32, wanted: u32) -> u32 {
  return entry_of(first_higher(vertex), first_entry(vertex + 1u), wanted);
}
