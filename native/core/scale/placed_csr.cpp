#include "core/scale/placed_csr.h"

#include <algorithm>
#include <optional>

#include "core/scale/blocked_matrix.h"
#include "core/scale/team_graph.h"

namespace weft::scale {
namespace {

struct Placement {
  std::optional<Csr> host;
  bool remote = false;
  // By member, and written only by that member.
  mutable std::vector<std::optional<Csr>> partners;
};

const Placement& placement_of(const Csr& placed) {
  return placed.derived<Placement>([] { return Placement{}; });
}

search::HotRows copy_longest_rows(Context& context, const Csr& host) {
  const int64_t words = std::min<int64_t>(context.spare_bytes() / 2 / 4 - host.rows, INT32_MAX);
  if (words < host.rows) return {};
  const Array<int32_t> rows = host_array<int32_t>(host.rows), starts = host_array<int32_t>(host.rows);
  for (int32_t row = 0; row < host.rows; ++row) rows[row] = row, starts[row] = -1;
  std::sort(rows.begin(), rows.end(), [&](int32_t a, int32_t b) { return host.length(a) > host.length(b); });
  int64_t used = 0;
  for (const int32_t row : rows) {
    if (used + host.length(row) > words) continue;
    starts[row] = static_cast<int32_t>(used);
    used += host.length(row);
  }
  const Array<int32_t> items = host_array<int32_t>(used);
  context.pool().for_ranges(host.rows, 1024, [&](int64_t begin, int64_t end, int) {
    for (int64_t row = begin; row < end; ++row) {
      if (starts[row] >= 0)
        std::copy_n(host.indices.data() + host.offsets[row], host.length(row), items.data() + starts[row]);
    }
  });
  return {context.upload(starts.data(), starts.size()), context.upload(items.data(), used)};
}

}  // namespace

Csr place_csr(Context& context, const Csr& host, int64_t reserve_bytes) {
  const auto offset_bytes = static_cast<int64_t>(host.offsets.bytes());
  const auto entry_bytes = static_cast<int64_t>(host.indices.bytes() + host.values.bytes());
  const bool remote = !fits_with_room(context, reserve_bytes + offset_bytes + entry_bytes);
  Csr placed = remote ? host : share_csr(context, host);
  if (remote) {
    placed.place = context.place();
    const bool keeps_offsets = 4 * offset_bytes <= context.spare_bytes() - reserve_bytes;
    placed.offsets = keeps_offsets ? context.share(host.offsets) : context.pin(host.offsets);
    placed.indices = context.pin(host.indices);
    placed.values = context.pin(host.values);
  }
  const size_t members = context.team().size();
  if (remote || members > 1)
    placed.derived<Placement>([&] {
      return Placement{host, remote, std::vector<std::optional<Csr>>(members)};
    });
  return placed;
}

bool is_remote(const Csr& placed) { return placement_of(placed).remote; }

bool can_be_shared(const Csr& placed) { return placement_of(placed).partners.size() > 1; }

const Csr& placed_on(int member, Context& context, const Csr& placed) {
  if (member == 0) return placed;
  const Placement& placement = placement_of(placed);
  std::optional<Csr>& own = placement.partners[member];
  if (!own) own = place_csr(context, *placement.host, 0);
  return *own;
}

const search::HotRows& hot_rows(Context& context, const Csr& placed) {
  const Placement& placement = placement_of(placed);
  return placed.derived<search::HotRows>(
      [&] { return placement.remote ? copy_longest_rows(context, *placement.host) : search::HotRows{}; });
}

}  // namespace weft::scale
