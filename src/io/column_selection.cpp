#include "io/column_selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <filesystem>
#include <numeric>
#include <unordered_map>

#include "core/range.hpp"
#include "io/cells.hpp"
#include "kmeans/error.hpp"

namespace kmeans {
namespace {

using Columns = std::vector<std::size_t>;

std::optional<std::size_t> parse_position(std::string_view text) {
  text = trim(text);
  std::size_t position = 0;
  const auto [stop, problem] = std::from_chars(text.data(), text.data() + text.size(), position);
  if (problem != std::errc() || stop != text.data() + text.size()) return {};
  return position;
}

class ColumnNames {
 public:
  explicit ColumnNames(const Layout& layout) : layout_(layout) {
    for (std::size_t c = 0; c < layout.names.size(); ++c) {
      exact_.emplace(layout.names[c], c);
      folded_.emplace(lower_case(layout.names[c]), c);
    }
  }

  /// Letter case counts only where two names differ in nothing else.
  std::optional<std::size_t> find(std::string_view name) const {
    name = trim(name);
    if (const auto found = exact_.find(name); found != exact_.end()) return found->second;
    const std::string folded = lower_case(name);
    if (folded_.count(folded) == 1) return folded_.find(folded)->second;
    if (!layout_.names.empty() || !folded.starts_with('x')) return {};
    const std::size_t position = parse_position(name.substr(1)).value_or(0);
    if (position >= 1 && position <= layout_.width) return position - 1;
    return {};
  }

  /// The columns of lists such as "mass,2-5,9-".
  Columns resolve(std::span<const std::string> lists, std::string_view option) const {
    Columns columns;
    for (std::string_view list : lists) {
      while (!trim(list).empty()) {
        const std::string_view item = first_item(list);
        list.remove_prefix(std::min(list.size(), item.size() + 1));
        const Range range = resolve_item(item, option);
        for (std::size_t c = range.begin; c < range.end; ++c) columns.push_back(c);
      }
    }
    return columns;
  }

  std::string offer() const {
    if (layout_.names.empty()) {
      return fmt::format("the file has no header, so use numbers from 1 to {}", layout_.width);
    }
    return "the columns are " + short_list(layout_.names);
  }

 private:
  /// Up to the first comma, unless a name has commas in it.
  std::string_view first_item(std::string_view list) const {
    const std::string_view shortest = list.substr(0, list.find(','));
    if (find(shortest)) return shortest;
    constexpr int most_commas = 8;
    std::size_t end = shortest.size();
    for (int commas = 0; commas < most_commas && end < list.size(); ++commas) {
      end = std::min(list.size(), list.find(',', end + 1));
      if (find(list.substr(0, end))) return list.substr(0, end);
    }
    return shortest;
  }

  Range resolve_item(std::string_view item, std::string_view option) const {
    const std::size_t dash = item.find('-');
    const std::optional<std::size_t> from = parse_position(item.substr(0, dash));
    const std::optional<std::size_t> to = dash == std::string_view::npos ? from
                                          : trim(item.substr(dash + 1)).empty()
                                              ? layout_.width
                                              : parse_position(item.substr(dash + 1));
    const bool in_range = from && to && *from >= 1 && *from <= *to && *to <= layout_.width;
    if (const std::optional<std::size_t> named = find(item)) {
      if (in_range && dash == std::string_view::npos && *named + 1 != *from) {
        throw Error(
            fmt::format("{0} {1} may mean column {1} or the column named {1}; write {1}-{1} "
                        "for the first, or {2}-{2} for the second",
                        option, *from, *named + 1));
      }
      return {*named, *named + 1};
    }
    if (in_range) return {*from - 1, *to};
    if (from && to) {
      throw Error(
          fmt::format("{} {} is not within the columns 1-{}", option, trim(item), layout_.width));
    }
    throw Error(fmt::format("{}: there is no column {}; {}", option, quote(trim(item)), offer()));
  }

  const Layout& layout_;
  std::unordered_map<std::string_view, std::size_t> exact_;
  std::unordered_multimap<std::string, std::size_t> folded_;
};

std::optional<std::size_t> weight_column(const ColumnNames& names, const std::string& weights) {
  std::error_code unreadable;
  if (weights.empty() || weights == "-") return {};
  if (!names.find(weights) && std::filesystem::exists(weights, unreadable)) return {};
  if (!names.find(weights) && !parse_position(weights.substr(0, weights.find('-')))) {
    throw Error(fmt::format("--weights {} is neither a file nor a column; {}", quote(weights),
                            names.offer()));
  }
  const Columns columns = names.resolve({&weights, 1}, "--weights");
  if (columns.size() != 1) throw Error("--weights takes one column");
  return columns[0];
}

bool has_default_names(const ColumnChoice& model) {
  return std::all_of(model.names.begin(), model.names.end(), [](const std::string& name) {
    return name.starts_with('x') && parse_position(name.substr(1));
  });
}

/// Turns the columns that the options choose into the model's.
void match_model(const Layout& layout, const InputOptions& options, Selection& selection) {
  const ColumnChoice& model = options.model_columns;
  const Columns named = find_columns(layout, model.names);
  const bool unnamed_model = has_default_names(model);
  const std::size_t chosen = selection.columns.size();
  selection.skipped.clear();
  if (!options.columns.empty() && chosen == model.names.size()) {
    if (!named.empty() &&
        std::is_permutation(named.begin(), named.end(), selection.columns.begin())) {
      selection.columns = named;
    }
    return;
  }
  if (options.columns.empty()) {
    if (!named.empty() && (!layout.names.empty() || layout.width == model.input_width)) {
      selection.columns = named;
      return;
    }
    if ((layout.names.empty() || unnamed_model) && chosen == model.names.size()) {
      selection.by_position = !unnamed_model || !layout.names.empty();
      return;
    }
  }
  if (options.columns.empty() && !layout.names.empty() && !unnamed_model) {
    const ColumnNames names(layout);
    std::vector<std::string> absent = model.names;
    std::erase_if(absent, [&](const std::string& name) { return names.find(name); });
    throw Error(
        fmt::format("lacks the model's column{} {}; {}; rename them, or list their stand-ins "
                    "in the model's order with --columns",
                    absent.size() == 1 ? "" : "s", short_list(absent), names.offer()));
  }
  if (layout.width == 1 && layout.rows == model.names.size()) {
    throw Error(fmt::format(
        "has one column, but the model has {0}; if it is one row, save it with the shape (1, {0})",
        model.names.size()));
  }
  throw Error(
      fmt::format("has {} column{} to cluster, but the model has {} ({}); choose as many "
                  "with --columns",
                  chosen, chosen == 1 ? "" : "s", model.names.size(), short_list(model.names)));
}

[[noreturn]] void refuse_no_columns(const Layout& layout, const Selection& selection) {
  std::vector<std::string> reasons;
  reasons.reserve(selection.skipped.size());
  for (const std::size_t c : selection.skipped) {
    reasons.push_back(
        fmt::format("{} ({})", quote(layout.name(c)), reason_to_skip(layout.content(c))));
  }
  if (reasons.empty()) throw Error("no column is left to cluster; exclude fewer");
  throw Error(
      fmt::format("has no numeric column to cluster, only {}; name columns with --columns, "
                  "or if the fields were split wrongly, give --separator",
                  short_list(reasons)));
}

}  // namespace

std::string reason_to_skip(Content content) {
  switch (content) {
    case Content::index:
      return "row index";
    case Content::identifiers:
      return "identifier";
    case Content::dates:
      return "dates";
    case Content::nothing:
      return "empty";
    default:
      return "text";
  }
}

Columns find_columns(const Layout& layout, std::span<const std::string> names) {
  const ColumnNames known(layout);
  Columns columns;
  std::vector<bool> taken(layout.width);
  for (const std::string& name : names) {
    const std::optional<std::size_t> column = known.find(name);
    if (!column || taken[*column]) return {};
    taken[*column] = true;
    columns.push_back(*column);
  }
  return columns;
}

Selection select_columns(const Layout& layout, const InputOptions& options) {
  const ColumnNames names(layout);
  Selection selection;
  selection.weights = weight_column(names, options.weights);
  std::vector<bool> out(layout.width);
  for (const std::size_t c : names.resolve(options.exclude, "--exclude")) out[c] = true;
  if (selection.weights) out[*selection.weights] = true;

  const bool asked = !options.columns.empty();
  Columns candidates = names.resolve(options.columns, "--columns");
  if (!asked) {
    candidates.resize(layout.width);
    std::iota(candidates.begin(), candidates.end(), 0);
  }
  std::vector<bool> seen(layout.width);
  for (const std::size_t c : candidates) {
    if (seen[c]) throw Error(fmt::format("--columns names {} twice", layout.describe(c)));
    seen[c] = true;
    if (out[c]) continue;
    (asked || layout.content(c) == Content::numbers ? selection.columns : selection.skipped)
        .push_back(c);
  }
  if (!options.model_columns.names.empty()) match_model(layout, options, selection);
  if (selection.columns.empty()) refuse_no_columns(layout, selection);
  if (std::count(selection.columns.begin(), selection.columns.end(), selection.weights) > 0) {
    throw Error("--weights names a column that the model clusters");
  }
  return selection;
}

}  // namespace kmeans
