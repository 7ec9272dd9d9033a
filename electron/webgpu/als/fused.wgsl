// One workgroup a row. The Gram matrix is formed in registers and stays there for conjugate gradient, so it never
// reaches device memory. A tile also stands for its mirror image, and gives both their shares of a product.
var<workgroup> operand: array<vec4f, THREADS>;

fn multiply(own: vec4f) -> vec4f {
  operand[thread] = own;
  workgroupBarrier();
  if (has_tile()) {
    let b0 = operand[across];
    let b1 = operand[across + side()];
    let at = (slice * side() + across) * quads() + down;
    stage[at] = b0 * block00 + b1 * block01;
    stage[at + side()] = b0 * block10 + b1 * block11;
    if (down != across) {
      let a0 = operand[down];
      let a1 = operand[down + side()];
      let mirror = (slice * side() + down) * quads() + across;
      stage[mirror] = block00 * a0 + block10 * a1;
      stage[mirror + side()] = block01 * a0 + block11 * a1;
    }
  }
  workgroupBarrier();
  return sum_staged(slices() * side());
}

fn diagonal() -> vec4f {
  workgroupBarrier();
  if (has_tile() && down == across) {
    let at = slice * quads() + down;
    stage[at] = vec4f(block00[0].x, block00[1].y, block00[2].z, block00[3].w);
    stage[at + side()] = vec4f(block11[0].x, block11[1].y, block11[2].z, block11[3].w);
  }
  workgroupBarrier();
  return sum_staged(slices());
}

fn gram_block(down_quad: u32, across_quad: u32) -> mat4x4f {
  let at = 4u * down_quad * quads() + across_quad;
  return mat4x4f(gram(at), gram(at + quads()), gram(at + 2u * quads()), gram(at + 3u * quads()));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) id: vec3u, @builtin(local_invocation_index) local_index: u32) {
  let row = params.begin + group_number(id);
  let first = starts(row);
  let last = starts(row + 1u);
  if (last - first > params.longest) { return; }
  take_tile(local_index, 0u);
  let right_side = accumulate(first, last);
  if (IMPLICIT && slice == 0u) {
    block00 += gram_block(down, across);
    block01 += gram_block(down, across + side());
    block10 += gram_block(down + side(), across);
    block11 += gram_block(down + side(), across + side());
  }
  conjugate_gradient(row, last - first, right_side);
}
