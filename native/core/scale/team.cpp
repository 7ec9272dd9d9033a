#include "core/scale/team.h"

#include <algorithm>
#include <future>

namespace weft::scale {

void Team::run(const std::function<void(int, Context&)>& body) {
  members_[0]->synchronize();
  std::exception_ptr first_error;
  const auto serve = [&](int member) {
    try {
      members_[member]->begin_operation();
      body(member, *members_[member]);
      members_[member]->synchronize();
    } catch (...) {
      if (!failed_.exchange(true)) first_error = std::current_exception();
    }
  };
  {
    std::vector<std::future<void>> partners;
    for (int member = 1; member < size(); ++member)
      partners.push_back(std::async(std::launch::async, serve, member));
    serve(0);
  }
  if (first_error) std::rethrow_exception(first_error);
}

void Team::throw_if_failed() const {
  if (failed_) throw Cancelled();
}

void TeamArrays::add(std::shared_ptr<const Buffer> buffer) {
  Spread& array = arrays_.emplace_back(Spread{buffer, buffer->copies});
  if (team_.size() == 1 || buffer->pinned || std::ssize(array.copies) == team_.size()) return;
  const size_t bytes = static_cast<size_t>(buffer->length) * size_of(buffer->dtype);
  array.copies.assign(team_.size(), nullptr);
  if (!all_reach()) array.copies[0] = allocate_host(bytes);
  team_.run([&](int member, Context& context) {
    if (member > 0) array.copies[member] = context.allocate_bytes(bytes);
  });
  std::vector<ByteRange> written(team_.size());
  written[0] = {0, bytes};
  exchange(buffer->memory.get(), written);
}

const TeamArrays::Spread& TeamArrays::find(const void* first) const {
  const auto found = std::find_if(arrays_.begin(), arrays_.end(),
                                  [&](const Spread& array) { return array.buffer->memory.get() == first; });
  if (found == arrays_.end()) throw std::logic_error("An array was not shared with the partner devices");
  return *found;
}

bool TeamArrays::all_reach() const {
  for (int reader = 0; reader < team_.size(); ++reader) {
    for (int owner = 0; owner < team_.size(); ++owner) {
      if (owner != reader && !team_[reader].reaches(team_[owner])) return false;
    }
  }
  return true;
}

void TeamArrays::exchange(const void* first, std::span<const ByteRange> written) {
  if (!first || team_.size() == 1) return;
  const Spread& array = find(first);
  if (array.buffer->pinned) return;
  auto* const host = static_cast<std::byte*>(array.copies[0].get());
  if (host) {
    team_.run([&](int member, Context& context) {
      const auto [begin, end] = written[member];
      context.download_bytes(host + begin, array.on_bytes(member) + begin, end - begin);
    });
  }
  team_.run([&](int member, Context& context) {
    // Each starts with another owner, so that they do not all wait on one link.
    for (int turn = 1; turn < team_.size(); ++turn) {
      const int owner = (member + turn) % team_.size();
      const auto [begin, end] = written[owner];
      std::byte* target = array.on_bytes(member) + begin;
      host ? context.upload_bytes(target, host + begin, end - begin)
           : context.copy_from(team_[owner], target, array.on_bytes(owner) + begin, end - begin);
    }
  });
  array.buffer->copies = array.copies;
}

}  // namespace weft::scale
