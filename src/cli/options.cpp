#include "cli/options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/program_options.hpp>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <map>
#include <numeric>
#include <set>
#include <sstream>

namespace kmeans {
namespace {

namespace po = boost::program_options;

constexpr unsigned help_width = 100;

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t best =
          std::min({row[j] + 1, row[j - 1] + 1, diagonal + (letter != b[j - 1])});
      diagonal = std::exchange(row[j], best);
    }
  }
  return row.back();
}

/// The value of the decimal `text`, or NaN.
double to_number(std::string_view text) {
  const std::string word(text);
  char* end = nullptr;
  const double value = std::strtod(word.c_str(), &end);
  return word.empty() || *end != '\0' || word.find_first_of("xX") != std::string::npos ? NAN
                                                                                       : value;
}

}  // namespace

std::uint64_t parse_count(std::string_view text, std::uint64_t least, std::uint64_t most) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  bool whole = error == std::errc() && end == text.data() + text.size();
  // Large counts are often typed as 1e6.
  if (const double number = to_number(text); !whole && number >= 0 && number <= 0x1p53) {
    value = static_cast<std::uint64_t>(number);
    whole = number == std::floor(number) && text.find_first_of("eE") != std::string_view::npos;
  }
  if (whole && value >= least && value <= most) return value;
  throw UsageError(most >= unlimited ? fmt::format("a whole number of at least {}", least)
                                     : fmt::format("a whole number from {} to {}", least, most));
}

double parse_number(std::string_view text, double least, double most) {
  const double value = to_number(text);
  if (value >= least && value <= most) return value;
  throw UsageError(fmt::format("a number from {} to {}", least, most));
}

std::size_t parse_choice(std::string_view text, const std::vector<std::string_view>& choices) {
  const auto found = std::find(choices.begin(), choices.end(), text);
  if (found != choices.end()) return found - choices.begin();
  throw UsageError(fmt::format("one of {}", fmt::join(choices, ", ")));
}

std::string_view closest(std::string_view typed, const std::vector<std::string_view>& names) {
  std::string_view best;
  std::size_t least = std::min<std::size_t>(3, typed.size() / 3 + 1);
  for (const std::string_view name : names) {
    const bool cut_short = typed.size() > 2 && name.starts_with(typed);
    const std::size_t distance = cut_short ? 1 : edit_distance(typed, name);
    if (distance < least) std::tie(least, best) = std::pair(distance, name);
  }
  return best;
}

struct Options::State {
  struct Handler {
    Parser parser;
    bool takes_value;
    bool repeatable;
  };

  void add(const std::string& name, const char* value, Parser parser, bool repeatable,
           const char* help) {
    if (sections.empty()) sections.emplace_back("Options", help_width);
    const std::string long_name = name.substr(0, name.find(','));
    auto add_option = (hidden_names.contains(long_name) ? hidden : sections.back()).add_options();
    if (value == nullptr) {
      add_option(name.c_str(), help);
    } else {
      add_option(name.c_str(), po::value<std::string>()->value_name(value), help);
    }
    handlers[long_name] = {std::move(parser), value != nullptr, repeatable};
  }

  po::options_description shown() const {
    po::options_description all(help_width);
    for (const auto& section : sections) all.add(section);
    return all;
  }

  /// "; did you mean --NAME?" if a known option is close to `typed`.
  std::string suggestion(std::string typed) const {
    typed = typed.substr(0, typed.find('='));
    typed.erase(0, typed.find_first_not_of('-'));
    std::vector<std::string_view> names;
    names.reserve(handlers.size());
    for (const auto& [name, handler] : handlers) names.emplace_back(name);
    const std::string_view best = closest(typed, names);
    return best.empty() ? "" : fmt::format("; did you mean --{}?", best);
  }

  void apply(const po::option& option) {
    const std::string& name = option.string_key;
    const std::string word = option.value.empty() ? "" : option.value.front();
    if (option.position_key >= 0) {
      if (arguments == nullptr) throw UsageError(fmt::format("unexpected argument '{}'", word));
      return arguments->push_back(word);
    }
    const Handler& handler = handlers.at(name);
    if (!given.insert(name).second && !handler.repeatable) {
      throw UsageError(fmt::format("--{} is given twice", name));
    }
    if (handler.takes_value && word.starts_with("--") && handlers.contains(word.substr(2))) {
      throw UsageError(fmt::format("--{} needs a value before {}", name, word));
    }
    try {
      handler.parser(word);
    } catch (const UsageError& expected) {
      throw UsageError(fmt::format("--{} takes {}, not '{}'", name, expected.what(), word));
    }
  }

  std::vector<po::options_description> sections;
  po::options_description hidden;
  std::set<std::string> hidden_names;
  std::map<std::string, Handler> handlers;
  std::vector<std::string>* arguments = nullptr;
  std::set<std::string> given;
};

Options::Options() : state_(std::make_unique<State>()) {}
Options::~Options() = default;

void Options::section(const std::string& title) {
  state_->sections.emplace_back(title, help_width);
}

void Options::hide(const std::vector<std::string>& names) {
  state_->hidden_names.insert(names.begin(), names.end());
}

void Options::flag(const char* name, bool& target, const char* help) {
  state_->add(name, nullptr, [&target](const std::string&) { target = true; }, true, help);
}

void Options::custom(const char* name, const char* value, Parser parser, const char* help) {
  state_->add(name, value, std::move(parser), false, help);
}

void Options::repeated(const char* name, const char* value, std::vector<std::string>& target,
                       const char* help) {
  state_->add(name, value, [&target](const auto& word) { target.push_back(word); }, true, help);
}

void Options::text(const char* name, const char* value, std::string& target, const char* help) {
  const auto assign = [&target](const std::string& word) {
    // An unset shell variable must not pass for "no output" or "no checkpoint".
    if (word.empty()) throw UsageError("a value");
    target = word;
  };
  custom(name, value, assign, help);
}

void Options::arguments(std::vector<std::string>& target) { state_->arguments = &target; }

void Options::parse(const std::vector<std::string>& words) {
  po::options_description all = state_->shown();
  all.add(state_->hidden);
  const int style = po::command_line_style::unix_style ^ po::command_line_style::allow_guessing;
  try {
    const auto parsed = po::command_line_parser(words).options(all).style(style).run();
    for (const po::option& option : parsed.options) state_->apply(option);
  } catch (const po::unknown_option& error) {
    const std::string typed = error.get_option_name();
    throw UsageError(fmt::format("unknown option {}{}", typed, state_->suggestion(typed)));
  } catch (const po::error& error) {
    throw UsageError(error.what());
  }
}

bool Options::given(const std::string& name) const { return state_->given.contains(name); }

void Options::refuse(const std::vector<std::string>& names, std::string_view reason) const {
  for (const std::string& name : names) {
    if (given(name)) throw UsageError(fmt::format("--{} {}", name, reason));
  }
}

std::string Options::help() const {
  std::ostringstream text;
  text << state_->shown();
  return text.str();
}

}  // namespace kmeans
