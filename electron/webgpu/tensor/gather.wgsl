fn visit(at: u32) {
  let place = params.shift + places(at);
  if (place >= params.low && place < params.high) { set_result(params.result_shift + at, source(place)); }
}
