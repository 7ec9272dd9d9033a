#include "core/search/plan.h"

#include <algorithm>
#include <cstring>

#include "core/errors.h"

namespace weft::search {
namespace {

template <class Record>
constexpr int64_t kWords = sizeof(Record) / sizeof(int32_t);

template <class Record>
const Record* take(const int32_t*& words, int32_t count) {
  const auto* records = reinterpret_cast<const Record*>(words);
  words += count * kWords<Record>;
  return records;
}

void expect(bool condition) { require(condition, "The plan is malformed"); }
void expect_index(int32_t index, int32_t count) { expect(index >= 0 && index < count); }
void expect_range(Range range, int32_t count) {
  expect(range.begin >= 0 && range.begin <= range.end && range.end <= count);
}
void expect_mask(uint32_t mask, int levels) { expect(uint64_t{mask} >> levels == 0); }

void check_counts(const PlanCounts& counts, int64_t words) {
  expect_index(counts.levels - 1, kMaxLevels);
  expect_index(counts.sets, kMaxSets + 1);
  expect_index(counts.pools, kMaxPools + 1);
  expect_index(counts.terms, kMaxTerms + 1);
  expect(std::min({counts.probes, counts.exclusions, counts.factors}) >= 0);
  expect(words == kWords<PlanCounts> + counts.levels * kWords<Level> + counts.sets * kWords<Set> +
                      counts.probes * kWords<Probe> + counts.pools * kWords<Pool> +
                      counts.exclusions * kWords<Exclusion> + counts.terms * kWords<Term> +
                      counts.factors * kWords<Factor>);
}

// Each part may refer only to the levels that are matched, and the sets that are built, when it is used.
struct Checker {
  const Plan& plan;
  int32_t vertices, relations;
  int matched = 0, built = 0;

  void check_probes(Range probes) const {
    expect_range(probes, plan.counts.probes);
    for (int at = probes.begin; at < probes.end; ++at) {
      expect_index(plan.probes[at].relation, relations);
      expect_index(plan.probes[at].level, matched);
    }
  }

  void check_selection(const Selection& selection) const {
    check_probes(selection.probes);
    expect_range(selection.ids, vertices);
    expect_mask(selection.above | selection.below, matched);
    const Range probes = selection.probes;
    if (selection.parent != -1) return expect_index(selection.parent, built);
    expect(matched == 0 || (probes.begin < probes.end && !plan.probes[probes.begin].absent));
  }

  void check_level(const Level& level) {
    check_selection(level.selection);
    expect(level.selection.probes.begin == level.selection.probes.end);
    expect_mask(level.distinct, matched++);
    expect_range(level.sets, plan.counts.sets);
    // The last level has pools in place of sets.
    expect(level.sets.begin == built && (matched < plan.counts.levels || level.sets.end == built));
    for (; built < level.sets.end; ++built) {
      check_selection(plan.sets[built].selection);
      expect(plan.sets[built].capacity >= 0);
    }
  }

  void check_tail() const {
    for (const Pool& pool : std::span(plan.pools, plan.counts.pools)) {
      check_selection(pool.selection);
      expect_range(pool.exclusions, plan.counts.exclusions);
    }
    for (const Exclusion& exclusion : std::span(plan.exclusions, plan.counts.exclusions)) {
      expect_index(exclusion.level, matched);
      check_probes(exclusion.probes);
    }
    for (const Term& term : std::span(plan.terms, plan.counts.terms)) {
      expect_range(term.factors, plan.counts.factors);
      expect(term.factors.end - term.factors.begin < kMaxLevels && term.coefficient != INT32_MIN);
    }
    for (const Factor& factor : std::span(plan.factors, plan.counts.factors)) {
      expect_index(factor.pool, plan.counts.pools);
      expect_index(factor.less, kMaxLevels);
    }
  }
};

}  // namespace

Plan lay_out_plan(const PlanCounts& counts, const int32_t* words) {
  words += kWords<PlanCounts>;
  return {counts,
          take<Level>(words, counts.levels),
          take<Set>(words, counts.sets),
          take<Probe>(words, counts.probes),
          take<Pool>(words, counts.pools),
          take<Exclusion>(words, counts.exclusions),
          take<Term>(words, counts.terms),
          take<Factor>(words, counts.factors)};
}

Plan read_plan(std::span<const int32_t> words, int32_t vertices, int32_t relations) {
  PlanCounts counts;
  expect(words.size_bytes() >= sizeof counts);
  std::memcpy(&counts, words.data(), sizeof counts);
  check_counts(counts, static_cast<int64_t>(words.size()));
  const Plan plan = lay_out_plan(counts, words.data());
  Checker checker{plan, vertices, relations};
  for (const Level& level : std::span(plan.levels, counts.levels)) checker.check_level(level);
  checker.check_tail();
  return plan;
}

}  // namespace weft::search
