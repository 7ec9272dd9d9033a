// WGSL has no 64-bit type, so every value goes through one exact form, made and taken apart bit by bit.
// A vec2u is a 64-bit number, low word first.
const UNSIGNED = 0u;
const SIGNED = 1u;
const FLOAT = 2u;
const BEYOND = 5000;

// ± digits × 2^(exponent − 63), with the top digit set. Zero's exponent is −BEYOND, and infinity's is BEYOND.
struct Exact { negative: bool, nan: bool, digits: vec2u, exponent: i32 }

fn shifted_left(x: vec2u, by: u32) -> vec2u {
  if (by >= 32u) { return vec2u(0u, select(x.x << (by & 31u), 0u, by >= 64u)); }
  return vec2u(x.x << by, (x.y << by) | ((x.x >> 1u) >> (31u - by)));
}

fn shifted_right(x: vec2u, by: u32) -> vec2u {
  if (by >= 32u) { return vec2u(select(x.y >> (by & 31u), 0u, by >= 64u), 0u); }
  return vec2u((x.x >> by) | ((x.y << 1u) << (31u - by)), x.y >> by);
}

fn plus(a: vec2u, b: vec2u) -> vec2u { return a + b + vec2u(0u, u32(a.x + b.x < a.x)); }
fn negated(x: vec2u) -> vec2u { return plus(~x, vec2u(1u, 0u)); }
fn ones(count: u32) -> vec2u { return shifted_right(vec2u(0xffffffffu), 64u - count); }
fn below(a: vec2u, b: vec2u) -> bool { return a.y < b.y || (a.y == b.y && a.x < b.x); }
fn fraction_bits(bits: u32) -> u32 { return select(23u, 52u, bits == 64u); }
fn bias_of(bits: u32) -> i32 { return select(127, 1023, bits == 64u); }

// ± whole × 2^scale.
fn exact(negative: bool, whole: vec2u, scale: i32) -> Exact {
  let zeros = select(countLeadingZeros(whole.y), 32u + countLeadingZeros(whole.x), whole.y == 0u);
  return Exact(negative, false, shifted_left(whole, zeros), select(scale + 63 - i32(zeros), -BEYOND, zeros == 64u));
}

fn decoded(raw: vec2u, kind: u32, bits: u32) -> Exact {
  let negative = kind != UNSIGNED && shifted_right(raw, bits - 1u).x == 1u;
  if (kind != FLOAT) { return exact(negative, select(raw, negated(raw) & ones(bits), negative), 0); }
  let places = fraction_bits(bits);
  let fraction = raw & ones(places);
  let biased = i32(shifted_right(raw & ones(bits - 1u), places).x);
  if (biased == 2 * bias_of(bits) + 1) { return Exact(negative, any(fraction != vec2u()), vec2u(), BEYOND); }
  let whole = fraction | shifted_left(vec2u(u32(biased > 0), 0u), places);
  return exact(negative, whole, max(biased, 1) - bias_of(bits) - i32(places));
}

fn as_integer(value: Exact, kind: u32, bits: u32) -> vec2u {
  var limit = ones(bits - u32(kind == SIGNED));
  if (value.negative) { limit = select(vec2u(), plus(limit, vec2u(1u, 0u)), kind == SIGNED); }
  var size = shifted_right(value.digits, u32(max(63 - value.exponent, 0)));
  if (value.exponent > 63 || below(limit, size)) { size = limit; }
  return select(select(size, negated(size), value.negative), vec2u(), value.nan);
}

// Rounds to the nearest, and a tie to even. A finite value stays finite.
fn as_float(value: Exact, bits: u32) -> vec2u {
  let places = fraction_bits(bits);
  let sign_bit = shifted_left(vec2u(u32(value.negative), 0u), bits - 1u);
  let infinity = ones(bits - 1u) & ~ones(places);
  if (value.exponent == BEYOND) { return sign_bit | infinity | shifted_left(vec2u(u32(value.nan), 0u), places - 1u); }
  let biased = min(value.exponent, bias_of(bits) + 1) + bias_of(bits);
  let dropped = 63u - places + u32(max(1 - biased, 0));
  if (dropped > 64u) { return sign_bit; }
  let kept = shifted_right(value.digits, dropped);
  let rest = shifted_left(value.digits, 64u - dropped);
  let up = below(vec2u(0u, 0x80000000u), rest | vec2u(kept.x & 1u, 0u));
  let size = plus(plus(kept, vec2u(u32(up), 0u)), shifted_left(vec2u(u32(max(biased - 1, 0)), 0u), places));
  return sign_bit | select(plus(infinity, vec2u(0xffffffffu)), size, below(size, infinity));
}

fn converted(at: u32) -> vec2u {
  var raw = vec2u();
  switch (params.source_bits) {
    case 8u: { raw.x = (source(at / 4u) >> (at % 4u * 8u)) & 0xffu; }
    case 32u: { raw.x = source(at); }
    default: { raw = vec2u(source(2u * at), source(2u * at + 1u)); }
  }
  let value = decoded(raw, params.source_kind, params.source_bits);
  if (params.kind == FLOAT) { return as_float(value, params.bits); }
  return as_integer(value, params.kind, params.bits);
}

// Four elements, so that a word of bytes has one writer.
fn visit(four: u32) {
  var bytes = 0u;
  for (var at = 4u * four; at < min(4u * four + 4u, params.length); at++) {
    let value = converted(at);
    bytes |= (value.x & 0xffu) << (at % 4u * 8u);
    if (params.bits == 32u) { set_result(at, value.x); }
    if (params.bits == 64u) {
      set_result(2u * at, value.x);
      set_result(2u * at + 1u, value.y);
    }
  }
  if (params.bits == 8u) { set_result(four, bytes); }
}
