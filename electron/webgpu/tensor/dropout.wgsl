fn visit(at: u32) {
  let dropped = f32(random_word(params.seed, at) >> 8u) * 0x1p-24f < params.rate;
  put(at, select(source(at) * params.scale, 0.0, dropped));
}
