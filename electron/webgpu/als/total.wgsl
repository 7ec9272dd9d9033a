// The sum of the values of the threads that hold a quad. The others give 0.
var<workgroup> terms: array<f32, THREADS>;
var<workgroup> sum_of_terms: f32;

fn total(value: f32) -> f32 {
  terms[thread] = value;
  workgroupBarrier();
  if (thread == 0u) {
    var sum = 0.0;
    for (var at = 0u; at < quads(); at++) { sum += terms[at]; }
    sum_of_terms = sum;
  }
  return workgroupUniformLoad(&sum_of_terms);
}
