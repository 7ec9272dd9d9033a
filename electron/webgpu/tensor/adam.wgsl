// The means of a row that gets no gradient would decay into denormal numbers.
fn settled(value: f32) -> f32 { return select(value, 0.0, abs(value) < 1e-30); }

fn visit(at: u32) {
  let slope = params.gradient_scale * gradient(at) + params.weight_decay * parameters(at);
  let first = settled(mean(at) + params.mean_share * (slope - mean(at)));
  let second = settled(mean_square(at) + params.square_share * (slope * slope - mean_square(at)));
  set_mean(at, first);
  set_mean_square(at, second);
  set_parameters(at, parameters(at) - params.rate * first / (sqrt(second * params.square_scale) + params.epsilon));
}
