#pragma once

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <span>
#include <thread>
#include <utility>
#include <variant>
#include <vector>

#include <nanobind/nanobind.h>

#include <gpusssp/answer.hpp>

#include "arrays.hpp"
#include "page_faults.hpp"
#include "support/memory.hpp"

namespace gpusssp::python {

/// A total is one number or several.
template <class T>
std::span<const T> as_span(const T& value) {
  return {&value, 1};
}
inline std::span<const double> as_span(const std::vector<double>& values) {
  return values;
}
template <class Total>
using ListOf = std::vector<typename decltype(as_span(std::declval<Total>()))::value_type>;

/// All of a query's answers, laid end to end in flat arrays. Only `to_dict` needs the GIL.
template <Weight W>
class FlatAnswers {
 public:
  /// For so many answers, if they all have as many rows; else for one.
  explicit FlatAnswers(std::size_t alike) : alike_(alike) {
    const auto start = [&](const ColumnName&, const auto& value) {
      totals_.emplace_back(ListOf<decltype(value)>());
    };
    for_each_total(start, rows_);
  }

  /// If each answer will have so many distances and sums.
  void foresee(std::size_t distances, std::size_t sums) {
    constexpr std::size_t least_values = std::size_t{1} << 18;
    if (alike_ > 1 && alike_ * (distances + sums) >= least_values) {
      faults_ = fault_ahead({reserve(rows_.distances, distances), reserve(rows_.sums, sums)});
    }
  }

  void add(Answer<W>&& answer) {
    auto total = totals_.begin();
    const auto keep = [&](const ColumnName&, const auto& value) {
      std::ranges::copy(as_span(value),
                        std::back_inserter(std::get<ListOf<decltype(value)>>(*total++)));
    };
    for_each_total(keep, answer);
    offsets_.push_back(offsets_.back() + answer.row_count);
    solve_ms_.push_back(answer.statistics.solve_ms);
    copy_ms_.push_back(answer.statistics.copy_ms);
    rounds_.push_back(answer.statistics.rounds);
    relaxations_.push_back(answer.statistics.relaxations);
    arrivals_.insert(arrivals_.end(), answer.arrivals.begin(), answer.arrivals.end());
    arrival_offsets_.push_back(arrivals_.size());
    const bool is_first = rounds_.size() == 1;
    if (alike_ == 1 && is_first) {
      rows_ = std::move(answer);
      return;
    }
    if (is_first) {
      const auto make_room = [&](const ColumnName& name, auto& column, const auto& first) {
        reserve(column, name.is_list ? 0 : first.size());
      };
      for_each_column(make_room, rows_, answer);
    }
    rows_.append(answer);
  }

  /// Each column under its name, and a value for each answer under the name of each total.
  [[nodiscard]] nb::dict to_dict(Loads loads) && {
    faults_ = {};
    nb::dict arrays;
    const auto give = [&]<class T>(const ColumnName& name, std::vector<T>& values) {
      arrays[nb::str(name.name.data(), name.name.size())] = move_to_numpy(std::move(values));
    };
    for_each_column(give, rows_);
    auto total = totals_.begin();
    const auto give_total = [&](const ColumnName& name, const auto& value) {
      give(name, std::get<ListOf<decltype(value)>>(*total++));
    };
    for_each_total(give_total, rows_);
    arrays["offsets"] = move_to_numpy(std::move(offsets_));
    arrays["list_offsets"] = move_to_numpy(std::move(rows_.paths.offsets));
    if (!arrivals_.empty()) {
      arrays["arrival_offsets"] = move_to_numpy(std::move(arrival_offsets_));
      arrays["arrivals"] = nb::make_tuple(member_to_numpy(arrivals_, &Arrival::vertex),
                                          member_to_numpy(arrivals_, &Arrival::previous),
                                          member_to_numpy(arrivals_, &Arrival::arc));
    }
    arrays["solve_ms"] = move_to_numpy(std::move(solve_ms_));
    arrays["copy_ms"] = move_to_numpy(std::move(copy_ms_));
    arrays["rounds"] = move_to_numpy(std::move(rounds_));
    arrays["relaxations"] = move_to_numpy(std::move(relaxations_));
    arrays["loads"] = move_to_numpy(std::move(loads.arcs));
    arrays["each_way"] = move_to_numpy(std::move(loads.each_way));
    arrays["passing"] = move_to_numpy(std::move(loads.vertices));
    arrays["unserved"] = move_to_numpy(std::move(loads.unserved));
    return arrays;
  }

 private:
  /// Growing a large column, and touching its pages twice, takes longer than the GPU does.
  template <class T>
  std::span<std::byte> reserve(std::vector<T>& column, std::size_t each) const {
    column.reserve(alike_ * each);
    const std::span room = std::as_writable_bytes(std::span(column.data(), column.capacity()));
    detail::prefer_huge_pages(room);
    return room;
  }

  std::size_t alike_;
  Answer<W> rows_;
  std::vector<std::uint64_t> offsets_{0};
  std::vector<std::variant<std::vector<std::uint64_t>, std::vector<float>, std::vector<double>>>
      totals_;
  std::vector<double> solve_ms_;
  std::vector<double> copy_ms_;
  std::vector<std::uint64_t> rounds_;
  std::vector<std::uint64_t> relaxations_;
  std::vector<Arrival> arrivals_;
  std::vector<std::uint64_t> arrival_offsets_{0};
  /// Last, so that it ends before the columns do.
  std::jthread faults_;
};

}  // namespace gpusssp::python
