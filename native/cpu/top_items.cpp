// In a real catalogue most items are rarely chosen, and so have short vectors. With the promising ones first,
// most users are done long before the last.
#include <algorithm>
#include <cmath>
#include <limits>

#include "cpu/simd/als_kernels.h"
#include "cpu/simd_ranges.h"

namespace weft {
namespace {

constexpr float kInfinity = std::numeric_limits<float>::infinity();
// For fewer users, sorting the items takes longer than scoring them all.
constexpr int kUsersWorthSorting = 128;

// Never less than the true length.
float length_of(const float* vector, int factors) {
  double squares = 0;
  for (int at = 0; at < factors; ++at) squares += double{vector[at]} * vector[at];
  if (std::isnan(squares)) return kInfinity;
  return squares > 0 ? std::nextafter(static_cast<float>(std::sqrt(squares)), kInfinity) : 0;
}

struct Candidate {
  int32_t item;
  float length, bias;
};

Array<Candidate> ordered_candidates(cpu::Context& context, const TopItems& request) {
  const Model& model = request.model;
  Array<Candidate> candidates = host_array<Candidate>(model.item_count);
  int64_t count = 0;
  for (int32_t item = 0; item < model.item_count; ++item) {
    if (!request.allowed || request.allowed[item])
      candidates[count++] = {item, kInfinity, model.items.biases ? model.items.biases[item] : 0};
  }
  candidates = candidates.first(count);
  if (request.count < kUsersWorthSorting) return candidates;
  context.pool().for_ranges(count, 4096, [&](int64_t begin, int64_t end, int) {
    for (int64_t at = begin; at < end; ++at)
      candidates[at].length =
          length_of(model.items.factors + int64_t{candidates[at].item} * model.factors, model.factors);
  });
  double typical = 0;
  for (int list = 0; list < kUsersWorthSorting; ++list)
    typical += length_of(request.factors_of(list), model.factors) / kUsersWorthSorting;
  const auto promise = [&](const Candidate& candidate) {
    const double most = typical * candidate.length + candidate.bias;
    return std::isnan(most) ? kInfinity : most;
  };
  std::sort(candidates.begin(), candidates.end(),
            [&](const Candidate& a, const Candidate& b) { return promise(a) > promise(b); });
  return candidates;
}

}  // namespace

void top_items(cpu::Context& context, const TopItems& request) {
  const int factors = request.model.factors,
            width = context.with_isa([](auto isa) { return cpu::kTopItemsOf<isa()>; });
  const Array<Candidate> candidates = ordered_candidates(context, request);
  const int64_t count = divide_up<int64_t>(candidates.size(), width),
                panel_size = int64_t{factors + 1} * width;
  const Array<float> values = host_array<float>(count * panel_size);
  const Array<int32_t> items = host_array<int32_t>(count * width);
  context.pool().for_ranges(count * width, 4096, [&](int64_t begin, int64_t end, int) {
    for (int64_t place = begin; place < end; ++place) {
      float* column = &values[place / width * panel_size + place % width];
      // The padding gets a bias of −∞, and so never makes a list.
      const bool real = place < candidates.size();
      items[place] = real ? candidates[place].item : 0;
      column[factors * width] = real ? candidates[place].bias : -kInfinity;
      for (int at = 0; real && at < factors; ++at)
        column[at * width] = request.model.items.factors[int64_t{items[place]} * factors + at];
    }
  });

  const Array<cpu::PanelBounds> bounds = host_array<cpu::PanelBounds>(count);
  cpu::PanelBounds rest{0, 0, -kInfinity};
  for (int64_t place = candidates.size() - 1; place >= 0; --place) {
    const auto& [item, length, bias] = candidates[place];
    const bool ends_panel = place == candidates.size() - 1 || (place + 1) % width == 0;
    rest = {ends_panel ? item : std::min(rest.least_item, item), std::max(rest.length, length),
            std::max(rest.bias, bias)};
    bounds[place / width] = rest;
  }

  const cpu::ItemPanels panels{count, values.data(), items.data(), bounds.data()};
  cpu::for_simd_ranges(context, request.count, cpu::kTopUsers,
                       [&](auto isa, int64_t begin, int64_t end, int) {
                         float lengths[cpu::kTopUsers];
                         for (int64_t list = begin; list < end; ++list)
                           lengths[list - begin] = length_of(request.factors_of(list), factors);
                         cpu::rank_items<isa()>(request, panels, lengths, static_cast<int32_t>(begin),
                                                static_cast<int32_t>(end));
                       });
}

}  // namespace weft
