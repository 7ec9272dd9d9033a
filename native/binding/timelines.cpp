// electron/common/backend/row-search-ops.ts describes these.
#include <algorithm>

#include "binding/progress.h"
#include "core/ops/list_rows.h"
#include "core/ops/search_rows.h"
#include "core/timelines/fans.h"

namespace weft::binding {
namespace {

using namespace timelines;

constexpr std::string_view kParallelsNames[] = {"each", "first", "earliest"};
constexpr std::string_view kFanNames[] = {"fan-in", "fan-out", "scatter-gather"};

template <class T>
std::span<const T> optional_chunk(const Call& call, const char* name, int64_t size) {
  if (!call.has(name)) return {};
  const std::span<const T> chunk = call.chunk<const T>(name);
  if (std::ssize(chunk) != size) Call::refuse(name, "must have " + std::to_string(size) + " elements");
  return chunk;
}

// The objects of an argument that is a list.
std::vector<Call> items_of(const Call& call, const char* name, uint32_t most) {
  if (!call.get(name).IsArray() || call.get(name).As<Napi::Array>().Length() > most)
    Call::refuse(name, "must be a list of at most " + std::to_string(most));
  std::vector<Call> items;
  for (uint32_t at = 0; at < call.get(name).As<Napi::Array>().Length(); ++at)
    items.push_back(call.nested(name).nested(std::to_string(at).c_str()));
  return items;
}

// Checks a query, and puts all that it points to on the device, for its search to own.
class QueryReader {
 public:
  QueryReader(const Call& call, RowSearch& search)
      : call_(call), search_(search), timelines_(*search.timelines) {}

  const Query* read() {
    for (int way = 0; way < kWays; ++way) query_.lists[way] = timelines_.lists(way);
    query_.graph_vertices = timelines_.vertices;
    query_.clock = timelines_.clock;
    query_.timed = timelines_.timed;
    query_.in_order = call_.flag("inOrder");
    query_.within = call_.has("within") ? call_.number("within") : kNever;
    query_.parallels = call_.choice<Parallels>("parallels", kParallelsNames);
    if (!query_.timed && (query_.in_order || call_.has("within")))
      Call::refuse("timelines", "must have times");
    if (query_.parallels == Parallels::first) query_.tested = ~0u;
    read_shape();
    read_bans();
    read_comparisons();
    read_rivals();
    if (query_.parallels == Parallels::earliest && !is_plain_ring())
      Call::refuse("parallels", "may be earliest only for a ring in order, with no tests and no anchor");
    search_.width = query_.vertices + query_.edge_count;
    search_.round.anchor = call_.has("anchor") ? call_.index("anchor", 0, timelines_.vertices - 1) : -1;
    search_.sieve = plan_sieve(timelines_, query_);
    search_.round.roots = call_.has("anchor") ? query_.vertices : search_.sieve.rows;
    return keep(std::span<const Query>(&query_, 1));
  }

 private:
  template <class T>
  const T* keep(std::span<const T> host) {
    if (host.empty()) return nullptr;
    const Array<T> copy = call_.context().upload(host.data(), std::ssize(host));
    search_.owned.push_back(copy.memory());
    return copy.data();
  }

  // Several slots often share one table.
  template <class T>
  const T* table(const Call& item, const char* name, bool is_of_vertices) {
    const auto host =
        optional_chunk<T>(item, name, is_of_vertices ? timelines_.vertices : timelines_.sources.size());
    auto known = std::ranges::find(tables_, host.data(), &std::pair<const void*, const void*>::first);
    if (known == tables_.end()) known = tables_.emplace(known, host.data(), keep(host));
    return static_cast<const T*>(known->second);
  }

  Edge read_edge(const Call& item) {
    const Edge edge{item.index("from", 0, query_.vertices - 1), item.index("to", 0, query_.vertices - 1),
                    item.flag("directed"), table<uint8_t>(item, "allowed", false)};
    if (edge.from == edge.to) Call::refuse("to", "must differ from `from`");
    if (!timelines_.heads[edge.way_at(edge.from)] || !timelines_.heads[edge.way_at(edge.to)])
      Call::refuse("timelines", "must have the ways of every edge");
    return edge;
  }

  void read_shape() {
    for (const Call& item : items_of(call_, "vertices", kMostVertices)) {
      query_.allowed[query_.vertices] = table<uint8_t>(item, "allowed", true);
      if (item.has("allowed")) query_.tested |= slot_bit(query_.vertices);
      ++query_.vertices;
    }
    for (const Call& item : items_of(call_, "edges", kMostEdges)) {
      const Edge edge = query_.edges[query_.edge_count] = read_edge(item);
      for (const int end : {edge.from, edge.to})
        query_.edges_at[end][query_.degrees[end]++] = static_cast<int8_t>(query_.edge_count);
      if (edge.allowed) query_.tested |= edge_bit(query_.edge_count);
      ++query_.edge_count;
    }
    uint32_t reached = 1;
    for (int pass = 0; pass < query_.vertices; ++pass) {
      for (const Edge& edge : std::span(query_.edges, query_.edge_count))
        if (const uint32_t ends = slot_bit(edge.from) | slot_bit(edge.to); reached & ends) reached |= ends;
    }
    if (query_.edge_count == 0 || reached != slot_bit(query_.vertices) - 1)
      Call::refuse("edges", "must connect the vertices");
  }

  bool is_plain_ring() const {
    for (int at = 0; at < query_.edge_count; ++at)
      if (query_.edges[at].from != at || query_.edges[at].to != (at + 1) % query_.vertices) return false;
    return query_.in_order && !query_.tested && !call_.has("anchor");
  }

  void read_bans() {
    std::vector<Edge> bans;
    for (const Call& item : items_of(call_, "bans", kMostItems)) {
      bans.push_back(read_edge(item));
      query_.tested |= slot_bit(bans.back().from) | slot_bit(bans.back().to);
    }
    query_.bans = keep<Edge>(bans);
    query_.ban_count = static_cast<int32_t>(bans.size());
  }

  void read_comparisons() {
    std::vector<Comparison> all;
    for (const Call& item : items_of(call_, "comparisons", kMostItems)) {
      const int32_t left = item.index("left", 0, kSlots - 1), right = item.index("right", 0, kSlots - 1);
      all.push_back({left, right, table<double>(item, "leftValues", left < kMostVertices),
                     table<double>(item, "rightValues", right < kMostVertices), item.number("factor"),
                     item.index("outcomes", 0, 7)});
      query_.tested |= slot_bit(left) | slot_bit(right);
    }
    query_.comparisons = keep<Comparison>(all);
    query_.comparison_count = static_cast<int32_t>(all.size());
  }

  void read_rivals() {
    const std::span<const int32_t> rivals = call_.chunk<const int32_t>("rivals");
    const auto kind_of = [&](int32_t slot) {
      return query_.all_slots() & slot_bit(slot) ? 1 + (slot < kMostVertices) : 0;
    };
    for (size_t at = 0; at < rivals.size(); ++at)
      if (rivals[at] < 0 || rivals[at] >= kSlots || kind_of(rivals[at]) != kind_of(at % kSlots))
        Call::refuse("rivals", "must permute the slots");
    query_.rivals = keep(rivals);
    query_.rival_count = static_cast<int32_t>(rivals.size() / kSlots);
    if (rivals.empty()) return;
    const Array<const int32_t> sources = call_.context().share(timelines_.sources);
    search_.owned.push_back(sources.memory());
    query_.sources = sources.data();
  }

  static constexpr uint32_t kMostItems = 1 << 12;
  const Call& call_;
  RowSearch& search_;
  const Timelines& timelines_;
  Query query_{};
  std::vector<std::pair<const void*, const void*>> tables_;
};

Rows read_rows(const Call& call) {
  const auto from = call.array_at<const int32_t>("from", kHost);
  if (from.size() > kMaxIndex) Call::refuse("from", "has too many rows");
  return {
      call.index("vertices"), from, call.array_at<const int32_t>("to", kHost, from.size()),
      call.has("times") ? call.array_at<const double>("times", kHost, from.size()) : Array<const double>(),
      optional_chunk<uint8_t>(call, "kept", from.size())};
}

const Export export_list("listRows", [](Call& call) {
  const int ways = (call.flag("arcs") ? 1 << kOut | 1 << kIn : 0) | (call.flag("edges") ? 1 << kEither : 0);
  const Rows rows = read_rows(call);
  const auto lists = std::make_shared<Timelines>(
      call.on_device([&](auto& context) { return list_rows(context, rows, ways); }));
  lists->place = call.context().place();
  return wrap_resource(call.env(), lists);
});

const Export export_start("startRowSearch", [](Call& call) {
  const auto search = std::make_shared<RowSearch>();
  search->place = call.context().place();
  search->timelines = call.resource<Timelines>("timelines");
  search->ordered = call.flag("ordered");
  search->round.query = QueryReader(call, *search).read();
  return wrap_resource(call.env(), search);
});

const Export export_advance("advanceRowSearch", [](Call& call) {
  const auto search = call.resource<RowSearch>("search");
  const Array<int32_t> matches = call.optional_array<int32_t>("matches");
  if (call.has("matches") && matches.size() < search->width)
    Call::refuse("matches", "must have room for one");
  const int64_t milliseconds = call.integer("milliseconds", 0, 1000);
  const RowSearchStep step =
      call.on_device([&](auto& context) { return advance(context, *search, matches, milliseconds); });
  Napi::Object result = Napi::Object::New(call.env());
  result["found"] = static_cast<double>(step.found);
  result["fraction"] = step.fraction;
  result["finished"] = step.finished;
  return result;
});

const Export export_fans("findFans", [](Call& call) {
  const FanSearch search{call.choice<FanKind>("kind", kFanNames), call.number("within"),
                         call.index("atLeast", 1), read_progress(call)};
  if (!call.has("times") || search.within < 0)
    Call::refuse("within", "needs times, and must not be negative");
  const Timelines lists =
      list_on_host(call.context().pool(), read_rows(call), 1 << (search.kind == FanKind::in ? kIn : kOut));
  const Array<int32_t> words = find_fans(call.context().pool(), lists, search);
  require(words.size() < 1 << 28,
          "The groups have too many rows to keep. Ask for larger groups, or a shorter window");
  Napi::Int32Array result = Napi::Int32Array::New(call.env(), words.size());
  std::ranges::copy(words, result.Data());
  return result;
});

}  // namespace
}  // namespace weft::binding
