// A quad in float32: see half.wgsl.
fn packed(quad: vec4f) -> vec4f { return quad; }
fn unpacked(quad: vec4f) -> vec4f { return quad; }
