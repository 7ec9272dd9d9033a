// See core.ts. A row has only the vertex's higher neighbours.
fn in_core(vertex: u32) -> bool { return vertex >= params.core_first; }

fn core_word(lower: u32, higher: u32) -> u32 {
  return (lower - params.core_first) * params.core_words + (higher - params.core_first) / 32u;
}

fn core_bit(higher: u32) -> u32 { return 1u << ((higher - params.core_first) % 32u); }

fn is_core_edge(lower: u32, higher: u32) -> bool { return (core(core_word(lower, higher)) & core_bit(higher)) != 0u; }
