// The same words as common/random-word.ts.
fn mix_word(given: u32) -> u32 {
  var word = (given ^ (given >> 16u)) * 0x21f0aaadu;
  word = (word ^ (word >> 15u)) * 0x735a2d97u;
  return word ^ (word >> 15u);
}

fn random_word(seed: u32, counter: u32) -> u32 {
  let key = mix_word(seed + 0x9e3779b9u);
  return mix_word(mix_word(counter ^ key) + key);
}
