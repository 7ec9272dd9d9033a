// A plan as the search reads it. electron/common/backend/plan.ts says what each part means, and
// electron/engine/devices/native/matching-ops.ts flattens it into these records of 32-bit words.
#pragma once

#include <cstdint>
#include <span>

namespace weft::search {

constexpr int kMaxLevels = 32;
constexpr int kMaxSets = 128;
constexpr int kMaxPools = 32;
constexpr int kMaxTerms = 64;

struct Range {
  int32_t begin, end;
};

struct Probe {
  int32_t relation, level, absent;
};

struct Selection {
  // −1 for none: then the first probe supplies the vertices, or, at level 0, the range alone.
  int32_t parent;
  Range probes, ids;
  // Masks of levels.
  uint32_t above, below;
};

struct Set {
  Selection selection;
  int32_t least, capacity;
};

struct Level {
  Selection selection;
  Range sets;
  uint32_t distinct;
};

struct Exclusion {
  int32_t level;
  Range probes;
};

struct Pool {
  Selection selection;
  Range exclusions;
  int32_t least;
};

struct Factor {
  int32_t pool, less;
};

struct Term {
  int32_t coefficient;
  Range factors;
};

// The words begin with this: how many records of each kind follow, in this order.
struct PlanCounts {
  int32_t levels, sets, probes, pools, exclusions, terms, factors;
};

struct Plan {
  PlanCounts counts;
  const Level* levels;
  const Set* sets;
  const Probe* probes;
  const Pool* pools;
  const Exclusion* exclusions;
  const Term* terms;
  const Factor* factors;
};

// Points into `words`, which may be on a device.
Plan lay_out_plan(const PlanCounts& counts, const int32_t* words);

// Throws unless every reference in the plan is in range, so that the search can trust it.
Plan read_plan(std::span<const int32_t> words, int32_t vertices, int32_t relations);

}  // namespace weft::search
