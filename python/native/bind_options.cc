// The binding of the table of input flags.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "curvesum/base/status.h"
#include "curvesum/base/text.h"
#include "curvesum/input/options/flags.h"
#include "curvesum/python/native/arrow_input.h"
#include "curvesum/python/native/binding.h"
#include "curvesum/record/type_names.h"
#include "curvesum/table/columns.h"

namespace curvesum::python {
namespace {

using input::InputOptions;

std::vector<ColumnTuple> Choose(const InputOptions& options,
                                const std::vector<std::string>& names) {
  const table::ChoiceWording wording = {
      .after_unnamed = ": give it one with --rename, or leave it out with --exclude-columns"};
  std::vector<ColumnTuple> chosen;
  for (const table::ChosenColumn& column : ValueOf(ChooseColumns(names, options.choice, wording))) {
    auto& [position, name, own_name, type, digits, zone] =
        chosen.emplace_back(column.position, column.field.name(), column.own_name, std::nullopt,
                            std::nullopt, std::nullopt);
    if (column.zone) zone = {column.zone->name(), column.zone_is_its_own};
    if (column.type) type = record::NameOf(*column.type);
    if (column.digits) digits = {column.digits->places, column.digits->round};
  }
  return chosen;
}

}  // namespace

input::Flags FlagsOf(nb::handle words) {
  input::Flags flags;
  for (const auto& [name, list] : nb::cast<nb::dict>(words)) {
    const input::Flag& flag = *input::FlagNamed(nb::cast<std::string>(name));
    input::Words own;
    for (const nb::handle word : list) own.push_back(TextOf(word));
    for (size_t i = 0; WordsInItem(flag.shape) == 2 && i < own.size(); i += 2)
      Check(At(CommandName(flag) + (own[i].empty() ? "" : ", for " + Quoted(own[i])),
               input::Flags().Add(flag, {own[i], own[i + 1]})));
    Check(At(CommandName(flag), flags.Add(flag, own)));
  }
  return flags;
}

void BindOptions(nb::module_& module) {
  // In the order of input::Shape.
  constexpr std::array kShapes = {"switch", "count", "size",  "text",  "text",   "texts",
                                  "names",  "pairs", "pairs", "pairs", "digits", "zones"};
  nb::list flags;
  for (const input::Flag& flag : input::kFlags) {
    if (flag.is_offered())
      flags.append(nb::make_tuple(flag.name, kShapes[static_cast<size_t>(flag.shape)],
                                  flag.group == input::Flag::Group::kTables, flag.help));
  }
  module.attr("FLAGS") = flags;
  module.attr("FORMATS") =
      std::vector(input::kFileFormatNames.begin(), input::kFileFormatNames.end());
  nb::class_<InputOptions>(module, "Options")
      .def_static("of", [](nb::handle words) { return FlagsOf(words).options(); })
      .def("choose", Choose)
      .def_prop_ro("takes_all",
                   [](const InputOptions& options) { return options.choice.columns.empty(); })
      .def_prop_ro("null",
                   [](const InputOptions& options) {
                     nb::list texts;
                     for (const std::string& text : options.null) texts.append(ToBytes(text));
                     return texts;
                   })
      .def_ro("empty_as_null", &InputOptions::empty_as_null)
      .def_ro("allow_empty", &InputOptions::allow_empty);
}

}  // namespace curvesum::python
