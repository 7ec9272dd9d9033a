// The ways to place a plan's tail: a sum of products of the sizes of its pools. The usual term is multiplied out in
// 128 bits, and kept until the round or the root ends. One that may be too large for that goes to the count limb by
// limb, so the count is exact at any size.
const NARROW_BITS = 96u;

var<private> gained: Wide;
var<private> lost: Wide;
var<private> limbs: array<u32, LIMBS>;
// Which copy of the total this worker adds to.
var<private> total_copy: u32;

fn add_to_limb(limb: u32, amount: u32) -> u32 {
  if (params.tally_limbs == 0u) { return add_control(RESULTS + total_copy * LIMBS + limb, amount); }
  return add_output((matched(0u) - params.first_root) * params.tally_limbs + limb, amount);
}

// Adds or subtracts the first `used` limbs. Whoever makes a limb of the count wrap around carries into the next.
fn add_limbs(used: u32, negative: bool) {
  let size = select(params.tally_limbs, LIMBS, params.tally_limbs == 0u);
  var carry = 0u;
  for (var limb = 0u; limb < size && (limb < used || carry != 0u); limb++) {
    var amount = carry;
    if (limb < used) { amount += limbs[limb]; }
    carry = u32(amount < carry);
    if (amount != 0u) {
      let old = add_to_limb(limb, select(amount, 0u - amount, negative));
      carry = u32(select((old > ~amount), (old < amount), negative));
    }
    spent++;
  }
}

fn flush_count() {
  if (any(gained != lost)) {
    let net = plus(plus(gained, ~lost), widened(1u));
    let negative = net.w >= 0x80000000u;
    let size = select(net, plus(~net, widened(1u)), negative);
    limbs[0] = size.x;
    limbs[1] = size.y;
    limbs[2] = size.z;
    limbs[3] = size.w;
    add_limbs(4u, negative);
  }
  gained = Wide();
  lost = Wide();
}

// A finished pool has its size in the first word of its scan.
fn factor_at(at: u32) -> u32 {
  let size = state(scan_at(plan(at)));
  return size - min(size, plan(at + 1u));
}

fn add_wide_term(term: u32) {
  let coefficient = i32(plan(term));
  var used = 1u;
  limbs[0] = u32(abs(coefficient));
  for (var at = plan(term + 1u); at < plan(term + 2u); at += 2u) {
    let factor = factor_at(at);
    var carry = 0u;
    for (var limb = 0u; limb < used; limb++) {
      let whole = full_product(limbs[limb], factor);
      limbs[limb] = whole.x + carry;
      carry = whole.y + u32(whole.x + carry < carry);
    }
    limbs[used] = carry;
    used += u32(carry != 0u);
    spent += used;
  }
  add_limbs(used, coefficient < 0);
}

fn count_tail() {
  var gain = Wide();
  var loss = Wide();
  for (var term = params.first_term; term < params.last_term; term += 3u) {
    let coefficient = i32(plan(term));
    var value = widened(u32(abs(coefficient)));
    var bits = 32u - countLeadingZeros(value.x);
    var zero = false;
    let last = plan(term + 2u);
    for (var at = plan(term + 1u); at < last; at += 2u) {
      let factor = factor_at(at);
      value = times(value, factor);
      bits += 32u - countLeadingZeros(factor);
      zero |= factor == 0u;
      spent++;
    }
    spent++;
    if (bits > NARROW_BITS && !zero) {
      add_wide_term(term);
    } else if (coefficient < 0) {
      loss = plus(loss, value);
    } else {
      gain = plus(gain, value);
    }
  }
  gained = plus(gained, gain);
  lost = plus(lost, loss);
}
