#pragma once

#include <utility>
#include <vector>

namespace regretlab::bandit {

// Removes `run_index` from a list that has `items_per_run` items for each run of a batch. The last
// run moves to its index.
template <class Item>
void remove_run(std::vector<Item>& items, int run_index, int items_per_run = 1) {
  for (int index = (run_index + 1) * items_per_run; index > run_index * items_per_run;
       items.pop_back()) {
    if (--index + 1 < std::ssize(items)) items[index] = std::move(items.back());
  }
}

}  // namespace regretlab::bandit
