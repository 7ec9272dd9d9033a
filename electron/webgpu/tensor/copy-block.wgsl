fn visit(at: u32) {
  let row = at / params.width;
  let column = at % params.width;
  put(params.start + row * params.stride + column, source(params.source_start + row * params.source_stride + column));
}
