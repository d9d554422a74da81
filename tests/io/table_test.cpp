#include <fmt/format.h>

#include <cmath>
#include <random>

#include "io/reading.hpp"
#include "io/text_stream.hpp"

namespace kmeans {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using testing::HasSubstr;
using Values = std::vector<double>;

InputOptions with(TableOptions table) {
  InputOptions options;
  options.table = std::move(table);
  return options;
}

InputOptions with_decimal(char mark) { return with({{}, mark, {}, {}}); }
InputOptions with_header(bool header) { return with({{}, {}, header, {}}); }

TEST(Table, ReadsTheSameHoweverItWasSaved) {
  for (const std::string& text : {
           "a,b\n1.5,-2\n3,40.25\n5,6\n"s,
           "a,b\r\n1.5,-2\r\n3,40.25\r\n5,6"s,
           "a,b\r1.5,-2\r3,40.25\r5,6\r"s,
           "a,b\r\r\n1.5,-2\r\r\n3,40.25\r\r\n5,6\r\r\n\x1a"s,
           "\xef\xbb\xbf\"a\",\"b\"\n\"1.5\",\"-2\"\n\"3\",\"40.25\"\n\"5\",\"6\"\n"s,
           " a , b \n 1.5 ,\t-2\n+3, 4.025e1\n5.,\xc2\xa0"
           "6\n"s,
           "a;b\n1,5;-2\n3;40,25\n5;6\n;\n;\n"s,
           "a;b\n1.5;-2\n3;40.25\n5;6\n"s,
           "a,b\n\"1,5\",-2\n3,\"40,25\"\n5,6\n"s,
           "a\tb\n1,5\t\xe2\x88\x92"
           "2\n3\t40,25\n5\t6\n"s,
           "Name,Value\nSite,North\n\na,b\n1.5,-2\n3,40.25\n5,6\n"s,
           "% from Octave\na b\n1.5 -2\n% 1\n3 40.25\n5 6\n"s,
           "a|b\n1.5|-2\n3|40.25\n5|6\n"s,
           "  a    b\n  1.5  -2\n  3\t0.4025D+02  # late\n  5 6  \n"s,
           "a b\n1,5 -2\n3 40,25\n5 6\n"s,
           "sep=;\na;b\n1,5;-2\n3;40,25\n5;6\n"s,
           "# made by \"us\na,b\n\n1.5,-2\n# 7,8\n,\n3,40.25\n#9,9\n5,6\n\n"s,
           "# a b\n1.5 -2\n3 40.25\n5 6\n"s,
           "a,b,\n1.5,-2,\n3,40.25\n5,6,,\n"s,
           "Sales 2024\n\na,b\n1.5,-2\n3,40.25\n5,6\n"s,
           "Sales,\nNorth,\n,\na,b\n1.5,-2\n3,40.25\n5,6\n"s,
           "Sales, north\n\na,b\n1.5,-2\n3,40.25\n5,6\n"s,
           "Rows: 3, columns: 2\na;b\n1,5;-2\n3;40,25\n5;6\n"s,
           ",,\n,Title,\n,a,b\n,1.5,-2\n,3,40.25\n,5,6\n"s,
           ",a,b\n0,1.5,-2\n1,3,40.25\n2,5,6\n"s,
           "\"\",\"a\",\"b\"\n\"7\",1.5,-2\n\"7\",3,40.25\n\"9\",5,6\n"s,
           "\"a\" \"b\"\n\"1\" 1.5 -2\n\"2\" 3 40.25\n\"3\" 5 6\n"s,
           "Unnamed: 0,a,b\n0,1.5,-2\n1,3,40.25\n2,5,6\n"s,
           "#,a,b\n1,1.5,-2\n2,3,40.25\n3,5,6\n"s,
           "PassengerId,a,b\n31,1.5,-2\n7,3,40.25\n12,5,6\n"s,
           "id,a,b\n1.0,1.5,-2\n2.0,3,40.25\n3.0,5,6\n"s,
           "date,a,t,b\n45301,1.5,10:30,-2\n45302,3,11:00,40.25\n45303,5,9:15,6\n"s,
           "day,a,b\n01.02.2024,1.5,-2\n02.02.2024,3,40.25\n2024-02-03,5,6\n"s,
           "n,a,b\n\"x,\"\"y\"\"\n1,2\",1.5,-2\n5\" nail,3,40.25\ncaf\xe9\0,5,6\n"s,
           "n,a,b\n#ff0000,1.5,-2\n#00ff00,3,40.25\n#0000ff,5,6\n"s,
           "n,a,b,c\n12 High St,1.5,-2,1st\n4 Low Rd,3,40.25,3rd\n7 Mid Way,5,6,3rd\n"s,
           "a,gone,b\n1.5,,-2\n3,NA,40.25\n5,,6\n"s,
       }) {
    SCOPED_TRACE(text);
    const Reading reading(text);
    EXPECT_EQ(reading.error, "");
    EXPECT_THAT(reading.names, ElementsAre("a", "b"));
    EXPECT_THAT(reading.values, ElementsAre(1.5, -2, 3, 40.25, 5, 6));
  }
}

TEST(Table, KeepsTheFirstRowWhenThereIsNoHeader) {
  const std::pair<std::string, Values> tables[] = {
      {"7", {7}},
      {"0\n1\n10\n11\n", {0, 1, 10, 11}},
      {"0,1\n2,3\n", {0, 1, 2, 3}},
      {"0,1\n0.5,1.5\n", {0, 1, 0.5, 1.5}},
      {"1,2,3,4,5\n9,3,1,7,2\n", {1, 2, 3, 4, 5, 9, 3, 1, 7, 2}},
      {"1,5;2,5\n3,5;4,5\n", {1.5, 2.5, 3.5, 4.5}},
      {"1,5 2,5\n3,5 4,5\n", {1.5, 2.5, 3.5, 4.5}},
      {"1,5;x;y\n3,5;x;z\n", {1.5, 3.5}},
      {"Route 66 east,5\nRoute 12 west,6\n", {5, 6}},
      {"1,2,setosa\n3,4,setosa\n", {1, 2, 3, 4}},
      {"Survey of 2024\ndog\t1\t2\ncat\t3\t4\n", {1, 2, 3, 4}},
      {"Run 7\n1.5, 2\n3, 4\n", {1.5, 2, 3, 4}},
      {"a 1,5 2,5\nb 3,5 4,5\n", {1.5, 2.5, 3.5, 4.5}},
      {"1, 2, 3, dog\n4, 5, 6, cat\n", {1, 2, 3, 4, 5, 6}},
      {"My points\n1.5,2\n3,4\n", {1.5, 2, 3, 4}},
      {"1990,2000\n1995,2010\n", {1990, 2000, 1995, 2010}},
  };
  for (const auto& [text, values] : tables) EXPECT_EQ(Reading(text).values, values) << text;
}

TEST(Table, KnowsAHeaderOfNumbers) {
  EXPECT_THAT(Reading(",0,1\n0,5,6\n1,7,8\n").values, ElementsAre(5, 6, 7, 8));
  EXPECT_THAT(Reading("land,2019,2020\nPeru,5,6\nChad,7,8\n").names, ElementsAre("2019", "2020"));
  EXPECT_THAT(Reading(",10,50\n0,5,6\n1,7,8\n").values, ElementsAre(5, 6, 7, 8));
  EXPECT_THAT(
      Reading("sample,1.5,2.1,3.2,4.5,5.1,6.6,7.1,8.2\n" + repeated("s,3.5,1,4,1,5,9,2,6\n", 3))
          .error,
      HasSubstr("--header yes"));
  const Reading pandas("0,1\n" + repeated("0.5,1.5\n", 10));
  EXPECT_EQ(pandas.values.size(), 20);
  EXPECT_THAT(pandas.notes, HasSubstr("--header no"));
  EXPECT_THAT(Reading("'-x,'2019\n1,2\n").names, ElementsAre("-x", "2019"));
  EXPECT_THAT(Reading("Sales\n\"\"\nv\n1\n2\n").names, ElementsAre("v"));
  EXPECT_THAT(Reading("Na,K\n1,2\n").names, ElementsAre("Na", "K"));
  EXPECT_THAT(Reading("a,a,\n1,2,3\n").names, ElementsAre("a", "a_2", "x3"));

  const std::string spectra = "400,410,420\n" + repeated("0.5,0.25,0.75\n", 10);
  EXPECT_THAT(Reading(spectra).error, HasSubstr("--header yes"));
  EXPECT_EQ(Reading(spectra, with_header(true)).values.size(), 30);
  EXPECT_EQ(Reading(spectra, with_header(false)).values.size(), 33);
}

TEST(Table, NamesThePlaceAndTheCauseOfWhatItRefuses) {
  const std::string rows = "1,2\n3,5\n4,1\n2,2\n6,3\n";
  const std::tuple<std::string, const char*, const char*> tables[] = {
      {"", "", "no rows"},
      {"# nothing\n\n", "", "no rows"},
      {"a,b\n", "", "no rows"},
      {"a,b\nx,y\n", "", "no numeric column"},
      {"1,2\n3,4\n5,nan\n", "line 3, column 2", "--missing"},
      {"1,2\n3,4\n5,inf\n", "line 3, column 2", "infinite"},
      {"1,2\n3,4\n5,1e999\n", "line 3, column 2", "infinite"},
      {"1,2\n3,4\n5,1e200\n", "line 3, column 2", "1e+100"},
      {"1,?\n3,x\n5,6\n", "line 1, column 2", "--missing"},
      {"NA,NA\n3,4\n", "line 1, column 1", "--missing"},
      {"a\n1\n\"\"\n3\n", "line 3", "--missing"},
      {"1,2..5,3\n4,5,6\n", "line 1, column 2", "not a number"},
      {"a,b\n1,2\n3,4O\n", "line 3, column 2 (b)", "'4O'"},
      {"a,b\n1,n.d.\n2,n.d.\n3,n.d.\n4,5\n", "line 2, column 2", "--missing-value 'n.d.'"},
      {"a,b\n#N/A,2\n3,4\n", "line 2, column 1", "'#N/A'"},
      {"a,b\n1,0x1f\n3,4\n", "line 2, column 2", "not a number"},
      {"n,a\n\"x\ny\",1\n\"z\",\n", "line 4, column 2", "--missing"},
      {"1,2\n1,2,3\n4,5,6\n", "line 1 has 2 fields", "has 3"},
      {"1,2\r\n3,4\r\n5\r\n", "line 3 has 1 field", "has 2"},
      {"a,b\n1,2\n3,4,5\n6,7\n", "line 3 has 3 fields", "has 2"},
      {"a,b\n1,5,2,5\n3,5,4,5\n", "line 2 has 4 fields", "header on line 1"},
      {"a\n1,5\n2,25\n", "line 2", "--decimal comma"},
      {"a,b\n1.5,\"1,234\"\n", "line 2, column 2", "thousands"},
      {"a;b\n1,5;1.234,5\n", "line 2, column 2", "--decimal comma"},
      {"a;b\n1;950\n2;1.234\n", "line 3, column 2", "thousands"},
      {"a\tb\n1\t1,234\n2\t5,678\n", "line 2, column 2", "thousands"},
      {"a;b\n1,5;2,5\n3.5;4,5\n", "line 3, column 1", "decimal point"},
      {"a,b\n1,12 kg\n2,14 kg\n", "line 2, column 2", "unit"},
      {"a,b\n1,$12\n2,€14\n", "line 3, column 2", "one unit"},
      {"a,b\n1,12%\n2,14\n", "line 3, column 2", "one unit"},
      {"a,b\n1,$12k\n2,$14k\n", "line 2, column 2", "unit"},
      {"a,b\n1,$950\n2,\"$1,234\"\n", "line 3, column 2", "--decimal point"},
      {"a;b\n1;2,50 €\n2;3.5 €\n", "line 3, column 2", "one decimal mark"},
      {"n;a\nx;1\ny;2\nGesamtergebnis;3\n", "line 4", "totals"},
      {"share\n12,5%\n13,5%\n", "line 2", "one amount"},
      {"$1,234.50\n$2,000.00\n", "line 1", "one amount"},
      {"oak 1,5%\nelm 2,25%\n", "line 1", "--separator space"},
      {"oak 1,5\nelm 2,25\n", "line 1", "--separator space --decimal comma"},
      {"Trees\n7 red oak 1,5\n9 elm -2,25\n", "line 2", "--separator space"},
      {"a,b\n1,<0.1\n2,<0.1\n3,0.5\n", "line 2, column 2", "symbol"},
      {"a,b\nmm,g\n1,2\n3,4\n", "line 2", "units"},
      {"a,b\n1,2\na,b\n3,4\n", "line 3", "repeats the header"},
      {"n,a\nx,1\ny,2\nTotal,3\n\n", "line 4", "totals"},
      {"a,b\n" + rows + "16,13\n", "line 7", "totals"},
      {"n,a\nx,1\n#2 pen,2\ny,3\n", "line 3", "starts with #"},
      {"n,a\nx,1\n\"y,2\nz,3\n", "line 3", "quote"},
      {"n,a\nx,1\n\"y,2\n\"z\",3\n", "line 3", "quote"},
      {"\"a,b\n1,2\n", "line 1", "quote"},
      {"a,b\n" + repeated("1,\n", 2000) + "1,2\n", "line 2002, column 2", "--columns"},
      {"\xff\xfe"
       "1\0,\0"
       "2\0\n\0"s,
       "", "UTF-16"},
      {"1 234\t5\n2 000\t6\n", "line 1, column 1", "thousands"},
      {"0 1:0.5 2:3\n1 1:0.2 2:4\n", "LIBSVM", "load_svmlight_file"},
      {"n,v\nbob,1,5\nann,2,5\n", "line 2 has 3 fields", "header on line 1"},
      {"cat,n.d.\ncat,2\ncat,3\n", "line 1, column 2", "not a number"},
      {"3,5\n4,05\n", "line 2", "one number or two"},
      {"PAR1\x15\x04", "Parquet", "read_parquet"},
      {"\x1f\x8b\x08\0\0\0\0\0\0\x03\x33"s, "gzip", "truncated"},
  };
  for (const auto& [text, place, cause] : tables) {
    SCOPED_TRACE(text.substr(0, 60));
    EXPECT_THAT(Reading(text).error, testing::AllOf(HasSubstr(place), HasSubstr(cause)));
  }
}

TEST(Table, TheDecimalOptionSettlesThousands) {
  EXPECT_THAT(Reading("a,b\n1.5,\"1,234,567.5\"\n", with_decimal('.')).values,
              ElementsAre(1.5, 1234567.5));
  EXPECT_THAT(Reading("a;b\n1.234;-1 234,5\n", with_decimal(',')).values,
              ElementsAre(1234, -1234.5));
  EXPECT_THAT(Reading("a\n1,5\n2\n", with_decimal(',')).values, ElementsAre(1.5, 2));
  EXPECT_THAT(Reading("a;b\n1.5;2\n", with_decimal(',')).error, HasSubstr("decimal point"));
  const Reading unsettled("a;b\n1,234;5,678\n");
  EXPECT_THAT(unsettled.values, ElementsAre(1.234, 5.678));
  EXPECT_THAT(unsettled.notes, HasSubstr("--decimal point"));
}

TEST(Table, ReadsMoneyAndPercentagesAsASpreadsheetHoldsThem) {
  for (const char* text : {
           "a,b\n\"$1,234.50\",4.9%\n-$7.00,-12%\n$0.00,\"1,200%\"\n",
           "a,b\n\" $1,234.50 \",4.9%\n $(7.00),-12%\n $-   ,1200%\n",
           "a,b\n\"£1,234.50\",4.9%\n(£7.00),-12%\n0,1200%\n",
           "a;b\n1.234,50 €;4,9 %\n-7,00\xc2\xa0€;-12 %\n-   €;1200 %\n",
           "a;b\n1.234,50 \x80;4,9%\n-7,00\xa0\x80;-12%\n0,00 \x80;1200%\n",
           "a;b\nCHF 1'234.50;4.9%\nCHF -7.00;-12%\nCHF 0.00;1200%\n",
       }) {
    SCOPED_TRACE(text);
    const Reading reading(text);
    EXPECT_EQ(reading.error, "");
    EXPECT_THAT(reading.values, ElementsAre(1234.5, 0.049, -7, -0.12, 0, 12));
    EXPECT_THAT(reading.notes, HasSubstr("percentages in b"));
  }
  EXPECT_THAT(Reading("price\n1,50 €\n1.200,25 €\n", with({'\t', {}, {}, {}})).values,
              ElementsAre(1.5, 1200.25));
  EXPECT_THAT(Reading("a\tb\n$1,234\t1\n", with_decimal('.')).values, ElementsAre(1234, 1));
}

TEST(Table, SaysWhenItsCommasMayBeDecimalMarks) {
  const Reading pairs("3,5\n4,25\n");
  EXPECT_THAT(pairs.values, ElementsAre(3, 5, 4, 25));
  EXPECT_THAT(pairs.notes, HasSubstr("--decimal comma"));
  EXPECT_THAT(Reading("3,5\n4,25\n", with_decimal(',')).values, ElementsAre(3.5, 4.25));
  for (const char* text : {"3,5\n4,20\n", "3,5\n4,-2\n", "3,5,1\n4,2,1\n", "3, 5\n4, 2\n",
                           "3.5,5\n4,2\n", "a,b\n3,5\n4,2\n", "n,a\nSample 1,5\nSample 2,6\n"}) {
    const Reading clear(text);
    EXPECT_EQ(clear.error + clear.notes, "") << text;
  }
  const std::string trees = "oak 1,5\nelm 2,25\n";
  EXPECT_THAT(Reading(trees, with({' ', ',', {}, {}})).values, ElementsAre(1.5, 2.25));
  EXPECT_THAT(Reading(trees, with({',', {}, {}, {}})).values, ElementsAre(5, 25));
  EXPECT_THAT(Reading("tree height\n" + trees).values, ElementsAre(1.5, 2.25));
}

TEST(Table, WhatFollowsTheFirstLinesIsReadRightToo) {
  EXPECT_EQ(Reading(repeated("1;2\n", 3000) + "1;2,5\n").values.back(), 2.5);
  EXPECT_THAT(Reading(repeated("# a long preamble\n", 20000) + "a;b\n1,5;2\n").values,
              ElementsAre(1.5, 2));
}

TEST(Table, ALastRowThatIsASumByChanceIsData) {
  EXPECT_EQ(Reading(repeated("0,0\n", 30) + "1.5,1\n1.5,1\n").error, "");
  std::string doubling;
  for (int i = 0; i < 50; ++i) doubling += fmt::format("{}\n", std::ldexp(1, i));
  EXPECT_EQ(Reading(doubling).error, "");
}

TEST(Table, SaysWhatItPassedOver) {
  EXPECT_THAT(Reading("Sales\na,b\n1,2\n").notes, HasSubstr("line 1 is passed over"));
  EXPECT_THAT(Reading("a,b\n1,2\n,\n3,4\n").notes, HasSubstr("line 3"));
  EXPECT_EQ(Reading("a,b\n1,2\n3,4\n,\n").notes, "");
}

TEST(Table, RefusesWhatIsBeyondTheLimits) {
  EXPECT_THAT(Reading(repeated("1,", max_dimensions) + "1\n").error, HasSubstr("limit"));
  const std::string endless(2 * max_line_bytes + 1, '1');
  EXPECT_THAT(Reading(repeated("1,2\n", 50000) + endless).error, HasSubstr("line 50001 is longer"));
}

TEST(Table, RowsAndLinesSurviveBeingCutIntoPieces) {
  std::mt19937_64 random(5);
  for (const std::string line_end : {"\n", "\r\n", "\r"}) {
    const std::string notes[] = {"plain", "5\" nail", "\"a,\"\"b\"\"\"",
                                 "\"1,2" + line_end + "#3\""};
    std::string text = "x,note,y" + line_end;
    std::size_t lines = 1;
    Values values;
    while (text.size() < 5'000'000) {
      const std::size_t note = random() % 4;
      values.push_back(std::ldexp(double(std::int64_t(random())), int(random() % 200) - 160));
      values.push_back(double(random() % 1000));
      text += fmt::format("{},{},{}{}", values.end()[-2], notes[note], values.back(), line_end);
      lines += note == 3 ? 2 : 1;
      if (random() % 50 > 0) continue;
      text += "# it's \"open" + line_end;
      ++lines;
    }
    EXPECT_TRUE(Reading(text).values == values);
    EXPECT_THAT(Reading(text + "1,a,oops").error, HasSubstr(fmt::format("line {},", lines + 1)));
  }
}

}  // namespace
}  // namespace kmeans
