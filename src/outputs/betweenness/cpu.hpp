#pragma once

#include <algorithm>
#include <any>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "outputs/betweenness/ledger.hpp"
#include "outputs/cpu_pass.hpp"

namespace gpusssp::detail::cpu {

/// A walk's team of one.
class LoneThread {
 public:
  template <class Work>
  static void share(std::uint32_t begin, std::uint32_t end, const Work& work) {
    for (std::uint32_t index = begin; index < end; ++index) {
      work(index);
    }
  }
  std::uint32_t append(std::uint32_t count) { return add(length_, count); }
  [[nodiscard]] std::uint32_t publish() const { return length_; }
  static void wait() {}
  void restart() { length_ = 0; }

  template <class T>
  static T add(T& word, std::type_identity_t<T> amount) {
    return std::exchange(word, word + amount);
  }
  static std::uint32_t lower(std::uint32_t& word, std::uint32_t value) {
    return std::exchange(word, std::min(word, value));
  }

 private:
  std::uint32_t length_ = 0;
};

template <Weight W>
class BetweennessPass final : public Pass<W> {
 public:
  using Pass<W>::Pass;

  void read(const Reading<W>& reading, Answer<W>& /*answer*/) override {
    const std::vector<Vertex>& settled = reading.tree.settled;
    brandes::Reach<D> reach{
        settled.front(), size_,        nullptr,       reading.tree.distances.data(),
        nullptr,         marks_.get(), awaited_.get()};
    const auto mark = [&] {
      bool has_idle = false;
      for (const Vertex vertex : settled) {
        has_idle |=
            brandes::mark<1>(study_.rules, [&](unsigned) -> auto& { return reach; }, vertex);
      }
      return has_idle;
    };
    const brandes::Scratch scratch{entries_.get(), values_.get(), level_ends_.data(),
                                   at_ties_.get()};
    LoneThread team;
    brandes::Walk walk(study_, reach, scratch, team);
    if (mark()) {
      reach.ranks = ranks_.get();
      for (const Vertex vertex : settled) {
        reach.ranks[vertex] = brandes::nowhere;
      }
      walk.rank();
      mark();
    }
    walk.run();
    reached_ += settled.size();
  }

  void absorb(Pass<W>& other) override {
    const auto& more = static_cast<const BetweennessPass&>(other);
    std::ranges::transform(words_, more.words_, words_.begin(), std::plus());
    reached_ += more.reached_;
  }

  void conclude(Conclusion<W>& conclusion) override {
    ledger_->conclude(words_, reached_, conclusion);
  }

 private:
  using D = Distance<W>;
  using SharedLedger = std::shared_ptr<const brandes::Ledger<W>>;

  static SharedLedger ledger_of(const Job<W>& job) {
    if (!job.shared.has_value()) {
      std::vector<Vertex> zones;
      for (Vertex vertex = 0; vertex < job.network.vertex_count(); ++vertex) {
        zones.insert(zones.end(), job.network.is_zone(vertex) ? 1 : 0, vertex);
      }
      const KeptArcs<W>& arcs = *job.arcs;
      job.shared = std::make_shared<const brandes::Ledger<W>>(
          job.plan, brandes::PathGraph<D>(CsrArrays<W>{arcs.offsets, arcs.heads, arcs.weights},
                                          arcs.closures, arcs.order, job.reverse, zones));
    }
    return std::any_cast<SharedLedger>(job.shared);
  }

  template <class T>
  [[nodiscard]] std::unique_ptr<T[]> array() const {
    return this->job.template per_vertex<T>();
  }

  SharedLedger ledger_ = ledger_of(this->job);
  std::vector<std::uint64_t> words_ = std::vector<std::uint64_t>(ledger_->word_count());
  brandes::Study<D> study_ = ledger_->study([](auto own) { return own.data(); }, words_.data());
  std::uint64_t reached_ = 0;

  Vertex size_ = this->job.network.vertex_count();
  std::unique_ptr<std::uint32_t[]> ranks_ = array<std::uint32_t>();
  std::unique_ptr<brandes::Marks[]> marks_ = array<brandes::Marks>();
  std::unique_ptr<std::uint32_t[]> awaited_ = array<std::uint32_t>();
  std::unique_ptr<brandes::Scratch::Entry[]> entries_ = array<brandes::Scratch::Entry>();
  std::unique_ptr<double[]> values_ = array<double>();
  std::vector<std::uint32_t> level_ends_ = std::vector<std::uint32_t>(std::size_t{size_} + 1);
  std::unique_ptr<double[]> at_ties_ = array<double>();
};

}  // namespace gpusssp::detail::cpu
