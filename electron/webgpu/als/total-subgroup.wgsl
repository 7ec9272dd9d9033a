// As total.wgsl, when the threads that hold a quad are all in the first subgroup.
var<workgroup> sum_of_terms: f32;

fn total(value: f32) -> f32 {
  let sum = subgroupAdd(value);
  if (thread == 0u) { sum_of_terms = sum; }
  return workgroupUniformLoad(&sum_of_terms);
}
