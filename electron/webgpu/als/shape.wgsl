// A padded vector is `side` tile lines of two quads. Compiling for each width was no faster.
fn side() -> u32 { return params.side; }
fn quads() -> u32 { return 2u * params.side; }
