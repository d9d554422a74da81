#include "io/reading.hpp"

namespace kmeans {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string people = "id,Name, Mass ,\"size, cm\",age\n1,Ann,60,170,30\n2,Bob,80,180,?\n";

Reading choose(std::vector<std::string> columns, std::vector<std::string> exclude = {},
               const std::string& text = people) {
  InputOptions options;
  options.columns = std::move(columns);
  options.exclude = std::move(exclude);
  options.missing = Missing::drop;
  return Reading(text, options);
}

Reading for_model(ColumnChoice model, const std::string& text) {
  InputOptions options;
  options.model_columns = std::move(model);
  return Reading(text, options);
}

TEST(Columns, AreChosenByNameNumberAndRange) {
  EXPECT_THAT(choose({}).names, ElementsAre("Mass", "size, cm", "age"));
  EXPECT_THAT(choose({"AGE, mass"}).names, ElementsAre("age", "Mass"));
  EXPECT_THAT(choose({"size, cm,1"}).names, ElementsAre("size, cm", "id"));
  EXPECT_THAT(choose({"3-", "1"}, {"4"}).names, ElementsAre("Mass", "age", "id"));
  EXPECT_THAT(choose({}, {"age"}).values, ElementsAre(60, 170, 80, 180));
  EXPECT_THAT(choose({}).dropped, ElementsAre(1));
  EXPECT_THAT(choose({"x2"}, {}, "1,2\n").values, ElementsAre(2));
  EXPECT_THAT(choose({"A"}, {}, "a,A\n1,2\n").values, ElementsAre(2));
}

TEST(Columns, AWrongChoiceIsExplained) {
  EXPECT_THAT(choose({"weight"}).error, HasSubstr("the columns are id, Name, Mass"));
  EXPECT_THAT(choose({"0"}).error, HasSubstr("not within the columns 1-5"));
  EXPECT_THAT(choose({"2-9"}).error, HasSubstr("not within"));
  EXPECT_THAT(choose({"3,mass"}).error, HasSubstr("twice"));
  EXPECT_THAT(choose({"name"}).error, HasSubstr("line 2, column 2 (Name)"));
  EXPECT_THAT(choose({}, {"1-5"}).error, HasSubstr("no column is left"));
  EXPECT_THAT(choose({"1"}, {}, ",0,1\n0,5,6\n").error, HasSubstr("write 1-1"));
}

TEST(Columns, AMeasurementIsNotMistakenForAnIdentifier) {
  EXPECT_THAT(Reading("acid,mass index,shop_id\n4,22,7\n9,31,7\n").names,
              ElementsAre("acid", "mass index", "shop_id"));
}

TEST(Columns, CustomerNumbersAndPostalCodesAreNotMeasurements) {
  EXPECT_THAT(Reading("Kundennr.;Customer No.;PLZ;Zip Code;PSNR;phone;zip area\n"
                      "17;904;01067;501;31;1;120\n"
                      "4;311;01067;94110;28;0;450\n")
                  .names,
              ElementsAre("PSNR", "phone", "zip area"));
}

TEST(Columns, AModelFindsItsOwn) {
  EXPECT_THAT(for_model({{"a", "b"}, 2}, "B,c,A\n1,2,3\n").values, ElementsAre(3, 1));
  EXPECT_THAT(for_model({{"a", "b"}, 3}, "1,2\n").values, ElementsAre(1, 2));
  EXPECT_THAT(for_model({{"x3", "x2"}, 3}, "1,2,3\n").values, ElementsAre(3, 2));
  EXPECT_THAT(for_model({{"x1", "x2"}, 2}, "p,q\n1,2\n").values, ElementsAre(1, 2));
  EXPECT_THAT(for_model({{"a", "b"}, 2}, "a,c\n1,2\n").error,
              HasSubstr("lacks the model's column b"));
  EXPECT_THAT(for_model({{"x1", "x2"}, 2}, "1,2,3\n").error, HasSubstr("the model has 2"));
}

}  // namespace
}  // namespace kmeans
