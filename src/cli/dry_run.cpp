// The report of --dry-run.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/input_memory.hpp"
#include "cli/open_input.hpp"
#include "cli/text.hpp"
#include "io/cells.hpp"
#include "io/matrix_writer.hpp"

namespace kmeans {
namespace {

constexpr const char* element_names[] = {"uint8", "float16", "float32", "float64"};

void print_plan(Context& context, const InputFacts& facts, const LoadPlan& plan,
                std::size_t ranks) {
  const std::size_t fitted = std::min(facts.kept_rows, plan.fit_rows.value_or(SIZE_MAX));
  const std::vector<std::string>& columns = facts.columns.names;
  const Footprint footprint(fitted, columns.size(), facts.element, plan, ranks);
  const char* const element = element_names[static_cast<int>(facts.element)];
  if (footprint.rows > max_rows_per_rank) {
    context.console.warning(fmt::format("a rank can hold {}; use at least {} ranks",
                                        counted(max_rows_per_rank, "row"),
                                        grouped(divide_up(fitted, max_rows_per_rank))));
  }
  if (context.console.json) {
    nlohmann::ordered_json json = {
        {"inputs", nlohmann::json::array()},
        {"rows", facts.kept_rows},
        {"dropped_rows", facts.dropped_rows},
        {"fit_rows", fitted},
        {"dimensions", columns.size()},
        {"columns", columns},
        {"element", element},
        {"clusters", plan.clusters},
        {"ranks", ranks},
        {"rows_per_rank", {{"min", fitted / ranks}, {"max", footprint.rows}}},
        {"data_bytes_per_rank", footprint.data},
        {"memory_bytes_per_rank", footprint.total}};
    for (const InputFacts::File& file : facts.files) {
      json["inputs"].push_back(
          {{"name", file.name}, {"first_row", file.first_row}, {"rows", file.rows}});
    }
    return context.console.result(
        json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n');
  }
  std::string text = field("Rows", fmt::format("{} x {}, {}", grouped(facts.kept_rows),
                                               grouped(columns.size()), element));
  if (facts.dropped_rows > 0) text += field("Dropped", counted(facts.dropped_rows, "row"));
  if (fitted < facts.kept_rows)
    text += field("Fitted on", counted(fitted, "row") + ", drawn at random");
  if (facts.files.size() > 1) text += field("Files", grouped(facts.files.size()));
  if (facts.table) text += field("Columns", short_list(columns));
  std::vector<std::string> skipped;
  skipped.reserve(facts.skipped.size());
  for (const auto& [name, reason] : facts.skipped) {
    skipped.push_back(fmt::format("{} ({})", name, reason));
  }
  if (!skipped.empty()) text += field("Skipped", short_list(skipped));
  text += field("Shards", fmt::format("{} of {}{}", grouped(ranks),
                                      fitted % ranks == 0 ? "" : grouped(fitted / ranks) + " or ",
                                      counted(footprint.rows, "row")));
  text += field("Memory", fmt::format("about {} per rank, of which {} is rows",
                                      in_units(footprint.total), in_units(footprint.data)));
  context.console.result(text);
}

}  // namespace

void dry_run(Context& context, const Input& input, const LoadPlan& plan, std::size_t ranks) {
  OpenInput open(context, input);
  open.survey(true);
  open.print_notes();
  if (open.facts.table && input.io == Io::scatter && ranks > 1 && !plan.fit_rows) {
    const double all = double(open.facts.kept_rows) * double(open.new_batch().rows.row_bytes());
    context.console.note(fmt::format(
        "rank 0 also holds the whole table ({}) while it deals it out; --io parallel avoids that",
        in_units(all)));
  }
  print_plan(context, open.facts, plan, ranks);
}

void dry_run(Context& context, std::size_t rows, std::size_t dimensions, const LoadPlan& plan,
             std::size_t ranks) {
  InputFacts facts;
  facts.kept_rows = rows;
  facts.columns.names = numbered_columns(dimensions);
  print_plan(context, facts, plan, ranks);
}

}  // namespace kmeans
