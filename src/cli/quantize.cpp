#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "cli/command.hpp"
#include "cli/text.hpp"
#include "image/codecs.hpp"
#include "image/quantize.hpp"
#include "io/output_file.hpp"

namespace kmeans {
namespace {

/// The plain summary fits a screen; --verbose and --json list every colour.
constexpr std::size_t listed_colours = 16;

std::string hex_of(Rgba colour) {
  const std::string rgb = fmt::format("#{:02x}{:02x}{:02x}", colour.red, colour.green, colour.blue);
  return colour.opaque() ? rgb : fmt::format("{}{:02x}", rgb, colour.alpha);
}

double share_of(const Quantized& result, std::size_t entry) {
  return static_cast<double>(result.counts[entry]) /
         static_cast<double>(result.image.indices.size());
}

std::string as_json(const Quantized& result) {
  auto palette = nlohmann::ordered_json::array();
  for (std::size_t i = 0; i < result.counts.size(); ++i) {
    const Rgba colour = result.image.palette[i];
    palette.push_back({{"hex", hex_of(colour)},
                       {"rgba", {colour.red, colour.green, colour.blue, colour.alpha}},
                       {"pixels", result.counts[i]},
                       {"share", share_of(result, i)}});
  }
  const nlohmann::ordered_json summary{{"width", result.image.width},
                                       {"height", result.image.height},
                                       {"original_colors", result.original_colours},
                                       {"mean_error", result.mean_error},
                                       {"palette", palette}};
  return summary.dump(2) + '\n';
}

/// A patch of the colour, if standard output is a terminal that wants colour.
std::string swatch_of(Rgba colour) {
  const char* refusal = std::getenv("NO_COLOR");
  if (isatty(STDOUT_FILENO) == 0 || (refusal != nullptr && *refusal != '\0')) return "";
  if (!colour.visible()) return "        ";
  return fmt::format("\x1b[48;2;{};{};{}m      \x1b[0m  ", colour.red, colour.green, colour.blue);
}

std::string as_text(const Quantized& result, bool in_full) {
  const std::vector<Rgba>& palette = result.image.palette;
  std::string text = fmt::format("{} x {} pixels, ", result.image.width, result.image.height);
  text += palette.size() == result.original_colours
              ? fmt::format("all colours kept ({})\n", palette.size())
              : fmt::format("{} colours reduced to {}, mean CIELAB error {:.2f}\n",
                            grouped(result.original_colours), palette.size(), result.mean_error);
  const std::size_t shown = in_full ? palette.size() : std::min(palette.size(), listed_colours);
  for (std::size_t i = 0; i < shown; ++i) {
    text += fmt::format("  {}{:<9} {:6.2f}%{}\n", swatch_of(palette[i]), hex_of(palette[i]),
                        100 * share_of(result, i), palette[i].visible() ? "" : "  transparent");
  }
  if (shown < palette.size()) {
    text += fmt::format("  and {} more, which --verbose or --json lists\n", palette.size() - shown);
  }
  return text;
}

/// A name without an extension may be a device or a pipe.
bool may_hold_png(const std::filesystem::path& path) {
  std::string extension = path.extension();
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension.empty() || extension == ".png";
}

class QuantizeCommand final : public Command {
 public:
  Help help() const override {
    return {"quantize IMAGE -k K [-o OUT.png]", "Reduce a PNG or JPEG image to K colours",
            "  kmeans_mpi quantize photo.jpg -k 16 --dither -o photo-16.png\n"
            "  kmeans_mpi quantize photo.jpg -k 5 --json\n",
            "list every colour, however many"};
  }

  void declare(Options& options) override {
    options.arguments(inputs_);
    options.section("Quantising");
    options.count("clusters,k", "K", settings_.colours, 1, max_colours,
                  "most colours, full transparency included; up to 256 give an indexed PNG");
    options.flag("dither", settings_.dither, "hide banding by Floyd-Steinberg error diffusion");
    options.count("seed", "N", settings_.seed, 0, UINT64_MAX,
                  "fixes every random choice (default: 1234)");
    options.text("output,o", "FILE", output_,
                 "the PNG to write; without it, only list the colours");
    options.flag("overwrite", overwrite_, "replace an existing FILE");
  }

  Exit run(Context& context) override {
    if (inputs_.size() != 1) {
      throw UsageError(fmt::format("quantize takes one IMAGE, not {}", inputs_.size()));
    }
    if (!context.options.given("clusters")) throw UsageError("give the number of colours with -k");
    if (output_.empty()) context.options.refuse({"dither", "overwrite"}, "needs -o OUT.png");
    if (!may_hold_png(output_)) {
      throw UsageError(fmt::format("the output is a PNG, so '{}' should end in .png", output_));
    }
    // An image has too few distinct colours to be worth dealing out.
    context.job.on_root([&] { quantize_file(context.console); });
    return Exit::done;
  }

 private:
  void quantize_file(Console& console) const {
    if (!output_.empty()) check_output(output_, inputs_, overwrite_);
    const auto [picture, result] = read_and_quantize(inputs_[0]);
    if (picture.animated)
      console.warning(inputs_[0] + " is animated; only its still image is used");
    if (!output_.empty()) {
      const Bytes png = encode_png(result.image, picture.appearance);
      OutputFile file(output_);
      file.write(std::as_bytes(std::span(png)));
      file.commit();
    }
    console.result(console.json ? as_json(result) : as_text(result, console.verbose));
  }

  std::pair<Picture, Quantized> read_and_quantize(const std::string& path) const {
    try {
      Picture picture = read_image(path);
      Quantized result = quantize(picture.image, settings_);
      return {std::move(picture), std::move(result)};
    } catch (const std::bad_alloc&) {
      throw Error(path + ": out of memory; scale the image down first");
    } catch (const Error& error) {
      throw Error(path + ": " + error.what());
    }
  }

  std::vector<std::string> inputs_;
  std::string output_;
  bool overwrite_ = false;
  QuantizeOptions settings_;
};

}  // namespace

std::unique_ptr<Command> quantize_command() { return std::make_unique<QuantizeCommand>(); }

}  // namespace kmeans
