// exp is given no positive argument here, since WGSL leaves an overflow's result open.
fn sigmoid(x: f32) -> f32 {
  let small = exp(-abs(x));
  return select(small, 1.0, x >= 0.0) / (1.0 + small);
}

// Near 0, the built-in functions lose their leading digits to a subtraction.
fn steady_tanh(x: f32) -> f32 {
  let square = x * x;
  let series = x * (1.0 - square * (1.0 / 3.0 - square * (2.0 / 15.0 - square * (17.0 / 315.0))));
  let small = exp(-2.0 * abs(x));
  return select(sign(x) * (1.0 - small) / (1.0 + small), series, abs(x) < 0.15);
}

fn softplus(x: f32) -> f32 {
  let small = exp(-abs(x));
  let z = small / (2.0 + small);
  let series = 2.0 * z * (1.0 + z * z * (1.0 / 3.0 + z * z * (1.0 / 5.0 + z * z / 7.0)));
  return max(x, 0.0) + select(log(1.0 + small), series, small < 0.3);
}

fn apply(x: f32, y: f32) -> f32 {
  switch (params.operation) {
    case op_copy: { return x; }
    case op_exp: { return exp(x); }
    case op_log: { return log(x); }
    case op_sqrt: { return sqrt(x); }
    case op_sigmoid: { return sigmoid(x); }
    case op_tanh: { return steady_tanh(x); }
    case op_softplus: { return softplus(x); }
    case op_add: { return x + y; }
    case op_subtract: { return x - y; }
    case op_multiply: { return x * y; }
    case op_divide: { return x / y; }
    case op_divideOrZero: { return select(x / y, 0.0, y == 0.0); }
    case op_squaredDifference: { return (x - y) * (x - y); }
    case op_min: { return select(x, y, y < x); }
    case op_max: { return select(x, y, y > x); }
    case op_greater: { return f32(x > y); }
    case op_leakyRelu: { return select(x * y, x, x > 0.0); }
    case op_leakyReluSlope: { return select(y, 1.0, x > 0.0); }
    default: { return y; }
  }
}
