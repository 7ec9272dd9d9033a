// 128-bit numbers, lowest word first. WGSL has no integer wider than 32 bits.
alias Wide = vec4u;

fn full_product(a: u32, b: u32) -> vec2u {
  let low = (a & 0xffffu) * (b & 0xffffu);
  let first = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
  let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
  return vec2u(a * b, (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u));
}

fn widened(a: u32) -> Wide { return Wide(a, 0u, 0u, 0u); }

fn product(a: u32, b: u32) -> Wide { return Wide(full_product(a, b), 0u, 0u); }

fn pairs_of(count: u32) -> Wide { return product(count >> 1u, (count - 1u) | 1u); }

fn plus(a: Wide, b: Wide) -> Wide {
  let sum = a + b;
  let over = vec4u(sum < a);
  let y = sum.y + over.x;
  let into_z = over.y | u32(y < over.x);
  let z = sum.z + into_z;
  return Wide(sum.x, y, z, sum.w + (over.z | u32(z < into_z)));
}

fn times(a: Wide, b: u32) -> Wide {
  let x = full_product(a.x, b);
  let y = full_product(a.y, b);
  let z = full_product(a.z, b);
  return plus(Wide(x.x, y.x, z.x, a.w * b), Wide(0u, x.y, y.y, z.y));
}
