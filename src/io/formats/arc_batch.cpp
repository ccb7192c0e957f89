#include "io/formats/arc_batch.hpp"

#include <algorithm>
#include <cfloat>
#include <utility>

#include "graph/build.hpp"
#include "io/text/weights.hpp"
#include "support/parallel.hpp"

namespace gpusssp::detail::io {

ArcBatch::ArcBatch(const ReadOptions& options, std::optional<WeightType> declared)
    : type_is_fixed_(options.weight_type || declared), unweighted_(options.unweighted) {
  widen(options.weight_type.value_or(declared.value_or(WeightType::u32)));
}

void ArcBatch::drop_first_arcs() {
  std::visit(
      [](auto& arcs) {
        std::size_t kept = 0;
        Vertex last_tail = no_vertex;
        for (const auto arc : arcs) {
          if (std::exchange(last_tail, arc.tail) == arc.tail) {
            arcs[kept++] = arc;
          }
        }
        arcs.resize(kept);
      },
      arcs_);
}

void ArcBatch::reserve(std::size_t count) {
  std::visit([&](auto& arcs) { arcs.reserve(count); }, arcs_);
}

void ArcBatch::finish() {
  std::visit(
      [](auto& arcs) {
        if (arcs.capacity() - arcs.size() > arcs.size() / 8) {
          arcs.shrink_to_fit();
        }
      },
      arcs_);
}

std::size_t ArcBatch::size() const {
  return std::visit([](const auto& arcs) { return arcs.size(); }, arcs_);
}

void ArcBatch::widen(WeightType type) {
  if (type <= this->type()) {
    return;
  }
  with_weight_type(type, [&]<Weight W>(W /*wide*/) {
    Arcs<W> wide;
    std::visit(
        [&](const auto& arcs) {
          wide.reserve(arcs.capacity());
          for (const auto& arc : arcs) {
            wide.push_back({arc.tail, arc.head, static_cast<W>(arc.weight)});
          }
        },
        arcs_);
    arcs_ = std::move(wide);
  });
}

void ArcBatch::add_integer(Vertex tail, Vertex head, std::uint32_t weight) {
  std::visit(
      [&]<Weight W>(Arcs<W>& arcs) { arcs.push_back({tail, head, exact_weight<W>(weight)}); },
      arcs_);
}

void ArcBatch::add(Vertex tail, Vertex head, std::string_view weight) {
  if (unweighted_) {
    add_unit(tail, head);
    return;
  }
  const bool is_real_among_reals =
      type() == WeightType::f64 && weight.find('.') != std::string_view::npos;
  if (!type_is_fixed_ && !is_real_among_reals) {
    const WeightType needed = narrowest_type(weight);
    widen(needed);
    if (needed == WeightType::u64 && weight.size() > DBL_DIG && !long_integer_) {
      const auto integer = parse_weight<std::uint64_t>(weight);
      long_integer_ = suffers_as_real(integer) ? std::optional(integer) : std::nullopt;
    }
  }
  std::visit(
      [&]<Weight W>(Arcs<W>& arcs) { arcs.push_back({tail, head, parse_weight<W>(weight)}); },
      arcs_);
}

ArcIndex count_arcs(std::span<const ArcBatch> batches) {
  ArcIndex count = 0;
  for (const ArcBatch& batch : batches) {
    count += batch.size();
  }
  return count;
}

GraphFile assemble(ListedArcs listed, Format format, const ReadOptions& options) {
  std::vector<ArcBatch>& batches = listed.batches;
  WeightType type = options.weight_type.value_or(WeightType::u32);
  for (const ArcBatch& batch : batches) {
    type = std::max(type, batch.type());
  }
  for (const ArcBatch& batch : batches) {
    if (const std::optional integer = batch.long_integer(); integer && type == WeightType::f64) {
      throw InputError(message("the weight ", *integer,
                               " stands among reals, which would round it; ",
                               Remedy{Option::weight_type, "f64"}, " accepts that"));
    }
  }
  parallel_for(batches.size(), options.threads,
               [&](std::size_t index) { batches[index].widen(type); });

  const Direction direction = options.direction.value_or(listed.direction);
  BuildOptions build{direction == Direction::undirected, options.threads};
  if (keeps_positions(options)) {
    build.order = InputOrder{listed.edge_count.value_or(listed.arc_count()), listed.sides,
                             listed.closed, listed.has_two_weights};
  }
  AnyGraph graph = with_weight_type(type, [&]<Weight W>(W /*type*/) -> AnyGraph {
    std::vector<std::vector<Arc<W>>> arcs(batches.size());
    std::ranges::transform(batches, arcs.begin(), &ArcBatch::take_arcs<W>);
    const Graph<W> numbered = build_graph_consuming<W>(listed.vertex_count, std::move(arcs), build)
                                  .with_zones(listed.zone_count);
    return listed.labels ? numbered.with_labels(std::move(*listed.labels)) : numbered;
  });
  return {std::move(graph),
          format,
          direction,
          std::move(listed.notices),
          std::move(listed.columns),
          std::move(listed.kept_columns),
          std::move(listed.node_file),
          std::move(listed.congestion),
          std::nullopt,
          listed.tntp_zones};
}

}  // namespace gpusssp::detail::io
