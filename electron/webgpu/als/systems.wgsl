// A stored system is a full square, row by row. Each row ends in one more quad, whose x is its right-hand side.
fn system_quads() -> u32 { return 4u * quads() * (quads() + 1u); }
fn cell(slot: u32, line: u32, quad: u32) -> u32 { return slot * system_quads() + line * (quads() + 1u) + quad; }
