// A plan being run by a team. To count, each device takes ranges of roots from one queue and searches them by
// itself. Lists and counts by root fill arrays of the first device, which makes those alone.
#pragma once

#include "core/scale/team.h"
#include "core/search/search.h"

namespace weft::scale {

class TeamSearch : public Resource {
 public:
  // Throws unless `words` are a sound plan.
  TeamSearch(Context& first, std::shared_ptr<const Csr> graph, std::span<const int32_t> words);

  const search::Search& first() const { return *members_[0].search; }
  search::Step advance(Context& context, const search::Outputs& outputs, int64_t nanoseconds);

 private:
  struct Member {
    std::unique_ptr<search::Search> search;
    bool idle = true;
  };

  void start(int member, Context& context);
  search::Step count_together(Context& first, int64_t nanoseconds);

  std::shared_ptr<const Csr> graph_;
  std::vector<int32_t> words_;
  std::vector<Member> members_;
  bool alone_ = false;
  std::atomic<int64_t> next_range_ = 0;
};

}  // namespace weft::scale
