fn visit(at: u32) {
  let cell = params.source_start + places(params.first_place + at / params.width) * params.width + at % params.width;
  if (cell >= params.low && cell < params.high) { set_result(params.result_start + at, source(cell)); }
}
