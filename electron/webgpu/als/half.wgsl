// A quad in float16, scaled by a power of two so that the largest coordinate is near the top of its range.
fn packed(quad: vec4f) -> vec2u { return bitcast<vec2u>(vec4h(quad * params.scale)); }
fn unpacked(quad: vec2u) -> vec4f { return vec4f(bitcast<vec4h>(quad)) * params.unscale; }
