#include "core/sums/program.h"

#include <algorithm>

#include "core/errors.h"

namespace weft::sums {

void Program::check() const {
  const auto count = static_cast<int32_t>(nodes.size());
  const auto within = [](int32_t value, int32_t least, int32_t end) { return value >= least && value < end; };
  const auto has_sound_parts = [&](int32_t at) {
    const auto is_list = [&](int32_t part) {
      return within(part, 0, at) && nodes[part].kind != Kind::range && nodes[part].kind != Kind::sum;
    };
    const Node& node = nodes[at];
    switch (node.kind) {
      case Kind::range:
        return true;
      case Kind::row:
        return within(node.first, 0, graph.rows / graph.columns);
      case Kind::common:
        return within(node.first, 0, count) && triangles && triangles->source == graph.indices.data();
      case Kind::product:
        return is_list(node.first) && within(node.second, 0, at);
      case Kind::gather:
        return is_list(node.first) && is_list(node.second);
      case Kind::kept:
        return is_list(node.first) && within(node.second, -1, count);
      case Kind::sum:
      case Kind::above:
      case Kind::below:
        return is_list(node.first);
    }
    return false;
  };
  bool sound =
      graph.columns > 0 && graph.rows >= graph.columns && low >= 0 && low <= high && high <= graph.columns;
  for (int32_t at = 0; at < count && sound; ++at)
    sound = within(nodes[at].reads, -1, count) && within(nodes[at].variable, 0, count) && has_sound_parts(at);
  for (const int32_t top : tops) sound = sound && within(top, 0, count) && nodes[top].kind == Kind::sum;
  require(sound, "The program is not well formed");
}

// These are the arrays of evaluator.h, as if every vector had weights.
int64_t Program::most_threads() const {
  const int64_t word = wide ? 16 : 8, vertices = int64_t{graph.columns} + 1, list = (4 + word) * vertices;
  std::vector<bool> is_factor(nodes.size());
  for (const Node& node : nodes) {
    if (node.kind == Kind::product) is_factor[node.first] = is_factor[node.second] = true;
  }
  int64_t shared = 0, each = 1;
  for (size_t at = 0; at < nodes.size(); ++at) {
    const Kind kind = nodes[at].kind;
    if (kind == Kind::sum || kind == Kind::kept) {
      const int64_t lists = kind == Kind::kept ? 24 * vertices + (4 + word) * graph.entries() : 0;
      (nodes[at].is_shared() ? shared : each) += (8 + word) * vertices + lists;
    }
    if (kind == Kind::product || kind == Kind::gather || kind == Kind::above || kind == Kind::below)
      each += list;
    if (kind == Kind::gather || (is_factor[at] && kind != Kind::sum && kind != Kind::range)) each += list;
    if (kind == Kind::common) each += 4 * vertices;
  }
  return std::max<int64_t>(bytes - shared, 0) / each;
}

}  // namespace weft::sums
