// SIDE is 0 where compiling for each width would cost more than it gains.
fn side() -> u32 { return select(params.side, SIDE, SIDE > 0u); }
fn quads() -> u32 { return 2u * side(); }
