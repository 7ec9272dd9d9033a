// Reads the cells of add-to-cells.wgsl.
fn visit(at: u32) {
  let cell = totals(at - params.first_cell);
  let exponent = i32(max(cell.x >> 24u, 1u));
  let negative = cell.w >> 31u == 1u;
  var limbs = cell.yzw;
  if (negative) { limbs = ~limbs + vec3u(1u, u32(limbs.x == 0u), u32((limbs.x | limbs.y) == 0u)); }
  let size = f32(limbs.x) * 0x1p-62f + f32(limbs.y) * 0x1p-30f + f32(limbs.z) * 4.0;
  var sum = ldexp(select(size, -size, negative), min(exponent, 254) - 127);
  // An infinity or a NaN outweighs the rest.
  if (exponent == 255) { sum = bitcast<f32>((cell.x >> 1u) | (cell.x << 31u)); }
  set_result(at, result(at) + params.scale * sum);
}
