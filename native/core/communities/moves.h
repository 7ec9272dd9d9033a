// Moving vertices between groups so that modularity rises. A vertex of volume k gains w − γ·k·K / 2m by being
// in a group whose other members have volume K and edges of weight w to it.
//
// The vertices are dealt into batches. All of a batch choose from the same state, and then move together.
// Weights are whole numbers, so no sum depends on its order, and every device and number of threads makes
// the same moves.
#pragma once

#include <cmath>
#include <cstring>

#include "core/atomic.h"
#include "core/buffer.h"
#include "core/random_word.h"

namespace weft::communities {

inline constexpr int32_t kNone = -1;

// A graph without self-loops, whose vertices may stand for many of the original's. Rows are in no order.
struct LevelView {
  int32_t vertices;
  const int64_t *starts, *ends;
  const int32_t* indices;
  // Null when every edge weighs 1.
  const int64_t* weights;
  const int64_t* volumes;

  WEFT_SHARED int64_t length(int64_t v) const { return ends[v] - starts[v]; }
  WEFT_SHARED int64_t weight(int64_t entry) const { return weights ? weights[entry] : 1; }
};

struct Level {
  Array<const int64_t> starts, ends;
  Array<const int32_t> indices;
  Array<const int64_t> weights, volumes;

  int32_t vertices() const { return static_cast<int32_t>(starts.size()); }
  LevelView view() const {
    return {vertices(), starts.data(), ends.data(), indices.data(), weights.data(), volumes.data()};
  }
};

struct Dealing {
  uint32_t seed;
  int32_t batches;

  WEFT_SHARED int32_t batch_of(int32_t v) const {
    return static_cast<int32_t>(uint64_t{random_word(seed, v)} * batches >> 32);
  }
};

// A gain above a group, so that the largest number is the best choice. 0 is no choice at all.
using Choice = uint64_t;

// What one vertex needs to weigh its choices. The gain never falls as the link grows, so a choice that is
// made on part of a link does no harm beside the one on all of it.
struct Chooser {
  int32_t own;
  int64_t volume;
  double cost;
  const int64_t* totals;
  uint32_t salt;

  static constexpr uint32_t kStay = UINT32_MAX;

  WEFT_SHARED Choice operator()(int32_t group, int64_t link) const {
    const auto others = static_cast<double>(totals[group] - (group == own ? volume : 0));
#ifdef __CUDA_ARCH__
    // Not fused with the subtraction, which would round otherwise than the host does.
    const double expected = __dmul_rn(cost, others);
#else
    const double expected = cost * others;
#endif
    const auto gain = static_cast<float>(static_cast<double>(link) - expected);
    uint32_t bits;
    memcpy(&bits, &gain, sizeof bits);
    bits ^= bits >> 31 ? UINT32_MAX : 1u << 31;
    return Choice{bits} << 32 | (group == own ? kStay : group ^ salt);
  }
};

// A group is numbered as one of the vertices, which need not stay in it.
struct Moves {
  LevelView level;
  Dealing dealing;
  // γ / 2m.
  double cost;
  int32_t* groups;
  int64_t* totals;
  // When refining, the communities that groups must lie within. Only a vertex that is alone moves then, and
  // only along an edge, so every group is connected.
  const int32_t* within;
  uint8_t* awake;
  Choice* choices;
  int64_t* moved_volume;

  // Breaks ties, otherwise for each vertex.
  WEFT_SHARED uint32_t salt(int32_t v) const { return mix_word(v ^ dealing.seed) >> 1; }

  WEFT_SHARED Chooser chooser(int32_t v) const {
    return {groups[v], level.volumes[v], cost * static_cast<double>(level.volumes[v]), totals, salt(v)};
  }

  // The choices that need no edge: to stay, or to be alone in the group of the vertex's own number.
  WEFT_SHARED Choice without_links(int32_t v, const Chooser& choose) const {
    const Choice stay = choose(choose.own, 0), leave = totals[v] == 0 ? choose(v, 0) : 0;
    return stay > leave ? stay : leave;
  }

  WEFT_SHARED int32_t target(int32_t v) const {
    const auto low = static_cast<uint32_t>(choices[v]);
    return choices[v] == 0 || low == Chooser::kStay ? kNone : static_cast<int32_t>(low ^ salt(v));
  }

  // Of two vertices that would change places, one moves.
  WEFT_SHARED void move(int32_t v) const {
    const int32_t from = groups[v], to = target(v);
    if (to == kNone) return;
    const int32_t next = to != v && dealing.batch_of(to) == dealing.batch_of(v) ? target(to) : kNone;
    if (next == from ? to < v : within && next != kNone) return;
    groups[v] = to;
    add_shared(totals + from, -level.volumes[v]);
    add_shared(totals + to, level.volumes[v]);
    if (within)
      store_shared(awake + to, 0);
    else
      add_shared(moved_volume, level.volumes[v]);
  }

  // After a vertex has gone to the group `to`, its neighbours elsewhere choose again.
  WEFT_SHARED void wake(int64_t entry, int32_t to) const {
    const int32_t other = level.indices[entry];
    if (groups[other] != to) store_shared(awake + other, 1);
  }
};

}  // namespace weft::communities
