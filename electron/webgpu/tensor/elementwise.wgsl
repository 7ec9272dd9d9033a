fn visit(at: u32) {
  var y = params.constant;
  if (has_right) { y = right(select(at / params.width, at % params.width, params.per_column != 0u)); }
  put(at, apply(left(at), y) * params.scale * select(1.0, factor(at), has_factor));
}
