// The syntax of values, their files, their views and their comparison.

#include "RandomValues.h"
#include "Support/Files.h"
#include "Support/Tools.h"
#include "Tools/Values/Compare.h"
#include "Tools/Values/Parse.h"
#include "Tools/Values/Printout.h"
#include "Tools/Values/Write.h"
#include "contracts/Abi.h"

#include <gmock/gmock.h>

#include <set>

using namespace gpurunner;
using testing::HasSubstr;

static constexpr int64_t any = ValueType::dynamic;

static Result<Array> parse(const std::string &text, const char *element,
                           std::vector<int64_t> shape = {}) {
  return parseValue(text, {element, !shape.empty(), std::move(shape)}, 1);
}

/// The value as it is printed, or why it is refused.
static std::string show(const std::string &text, const char *element,
                        std::vector<int64_t> shape = {}) {
  Result<Array> array = parse(text, element, std::move(shape));
  if (!array.failed())
    return formatValue(*array);
  EXPECT_EQ(array.failure().status, ExitStatus::Rejected);
  return getMessage(array);
}

TEST(Values, Scalars) {
  EXPECT_EQ(show("f32=3.5", "f32"), "3.5");
  EXPECT_EQ(show("0.1", "f16"), "0.1");
  EXPECT_EQ(show("0.015625", "f16"), "0.01563");
  EXPECT_EQ(show("65519", "f16"), "65504");
  EXPECT_EQ(show("1e-45", "f32"), "1e-45");
  EXPECT_EQ(show("-INF", "bf16"), "-inf");
  EXPECT_EQ(show("-0", "f64"), "-0");
  EXPECT_EQ(show("0x10", "f32"), "16");
  EXPECT_EQ(show("010", "index"), "10");
  EXPECT_EQ(show("255", "i8"), "-1");
  EXPECT_EQ(show("1", "i1"), "true");
  EXPECT_EQ(show("( 1, -2 )", "complex<f32>"), "1-2j");
  EXPECT_EQ(show("1e-3+2e+3j", "complex<f64>"), "0.001+2000j");
  EXPECT_EQ(show("-2j", "complex<f16>"), "0-2j");
}

TEST(Values, Arrays) {
  for (const char *text : {"2x2xi32=0,1,2,3", "iota", "[0, 1, 2, 3]",
                           "2x2xi32 = [[0, 1],\r\n [2, 3]]", "[0 1][2 3]"})
    EXPECT_EQ(show(text, "i32", {2, 2}), "2x2xi32=0,1,2,3") << text;
  EXPECT_EQ(show("3xi32=7", "i32", {any}), "3xi32=7,7,7");
  EXPECT_EQ(show("2xf32", "f32", {any}), "2xf32=0,0");
  EXPECT_EQ(show("0xf32", "f32", {any}), "0xf32=");
  EXPECT_EQ(show("0xf32", "i32", {1}), "1xi32=3890");
}

TEST(Values, WrongNumbers) {
  EXPECT_EQ(show("256", "i8"),
            "needs an integer from -128 to 255 for i8, but got '256'");
  for (const char *text : {"-1", "1.0", "--1", "18446744073709551616", "true"})
    EXPECT_THAT(show(text, "ui64"), HasSubstr("needs an integer")) << text;
  for (const char *text : {"65520", "1e-9", "1e999"})
    EXPECT_THAT(show(text, "f16"), HasSubstr("range of f16")) << text;
  EXPECT_EQ(show("1,,2", "f32", {3}),
            "needs a number for f32, but got nothing at [1]");
  EXPECT_THAT(show("iota", "i8", {257}), HasSubstr("'iota' counts"));
  EXPECT_THAT(show("random:x", "i8"), HasSubstr("needs a seed"));
}

TEST(Values, SmallFloatsRoundToEven) {
  EXPECT_EQ(show("0.26,0.75,1.25,2.5,5,-6.9", "f4E2M1FN", {6}),
            "6xf4E2M1FN=0.5,1,1,2,4,-6");
  EXPECT_EQ(show("0.1,464,-0,nan", "f8E4M3FN", {4}),
            "4xf8E4M3FN=0.1015625,448,-0,nan");
  EXPECT_EQ(show("1.25,-inf", "f8E5M2", {2}), "2xf8E5M2=1.25,-inf");
  EXPECT_EQ(show("-0,nan", "f8E4M3FNUZ", {2}), "2xf8E4M3FNUZ=0,nan");
  EXPECT_EQ(show("0x1p-127,2.9,3,nan", "f8E8M0FNU", {4}),
            "4xf8E8M0FNU=5.877472e-39,2,4,nan");
}

TEST(Values, SmallFloatsRefuseWhatTheyLack) {
  for (const char *text : {"7", "0.25", "inf", "nan"})
    EXPECT_THAT(show(text, "f4E2M1FN"), HasSubstr("from 0.5 to 6")) << text;
  for (const char *text : {"465", "-inf"})
    EXPECT_THAT(show(text, "f8E4M3FN"), HasSubstr("to 448")) << text;
  EXPECT_THAT(show("61440", "f8E5M2"), HasSubstr("to 57344"));
  for (const char *text : {"0", "-1", "1e-40", "iota"})
    EXPECT_THAT(show(text, "f8E8M0FNU", {2}), HasSubstr("range of")) << text;
}

TEST(Values, RandomSmallFloatsAreEvenlySpaced) {
  auto draw = [](const char *element) {
    Array array = std::move(*parse("random", element, {1000}));
    std::set<double> seen;
    for (int64_t i = 0; i < array.numElements(); ++i)
      seen.insert(array.element().loadFloat(array.at(i)));
    return seen;
  };
  EXPECT_EQ(draw("f4E2M1FN"), (std::set{-1.0, -0.5, 0.0, 0.5}));
  EXPECT_EQ(draw("f8E8M0FNU"), (std::set{0.0625, 0.125, 0.25, 0.5}));
  EXPECT_EQ(draw("f8E4M3FN").size(), 32u);
}

TEST(Values, WrongTypes) {
  EXPECT_EQ(show("1,2,3", "f32", {2, 2}),
            "needs 4 elements for 2x2xf32, but got 3");
  EXPECT_EQ(show("[7]", "f32", {2}), "needs 2 elements for 2xf32, but got 1");
  EXPECT_EQ(show("[[1,2],[3,4],[5,6]]", "f32", {2, 3}),
            "needs brackets of 3 for 2x3xf32, but got one of 2");
  EXPECT_EQ(show("4xf64=1", "f32", {any}), "needs ?xf32, but got 4xf64");
  EXPECT_EQ(show("4xf32=1", "f32", {4, 1}), "needs 4x1xf32, but got 4xf32");
  EXPECT_THAT(show("random", "f32", {any, 2}), HasSubstr("'8x2xf32='"));
  for (const char *element :
       {"i0", "i65", "i", "f8", "complex<f8E5M2>", "complex<i8>"})
    EXPECT_THAT(show("1", element), HasSubstr("needs an element type"));
}

TEST(Values, RowsAgreeWithTheShape) {
  for (const char *text :
       {"0 1 2\n3 4 5", "0,1,2,\r\n\r\n3,4,5,\r\n", "0\n1\n2\n3\n4\n5",
        "[0 1 2\n3 4 5]", "\"0\",\"1\",2\n,,\n3,4,5\n,,",
        "[[0 1\n2]\n[3 4\n5]]"})
    EXPECT_EQ(show(text, "i8", {2, 3}), "2x3xi8=0,1,2,3,4,5") << text;
  for (const char *text : {"0 1\n2 3\n4 5", "0,1\r2,3\r4,5", "[0 1\n2 3\n4 5]"})
    EXPECT_EQ(show(text, "i8", {2, 3}), "needs 2x3xi8, but got 3 rows of 2");
  EXPECT_THAT(show("0 1 2 3\n4 5", "i8", {2, 3}),
              HasSubstr("row 1 has 4 and row 2 has 2"));
  EXPECT_THAT(show("0 1\n2 3", "i8", {4}), HasSubstr("2 rows of 2"));
  EXPECT_EQ(show("[0 1 2\n3]", "i8", {4}), "4xi8=0,1,2,3");
  EXPECT_EQ(show("0 1\n2 3", "i8", {2, 2, 1}), "2x2x1xi8=0,1,2,3");
  for (const char *text : {"[[0 1 2] 3 4 5]", "[0 [1 2 3] 4 5]"})
    EXPECT_THAT(show(text, "i8", {2, 3}), HasSubstr("as many brackets"));
}

TEST(Values, Limits) {
  EXPECT_THAT(show("1000000000000000xi8=1", "i8", {any}),
              HasSubstr("too large"));
  EXPECT_THAT(show("4294967296x4294967296xi8", "i8", {any, any}),
              HasSubstr("64 bits"));
  EXPECT_THAT(show("99999999999999999999xi8=1", "i8", {any}),
              HasSubstr("no type"));
  EXPECT_THAT(show("1", "i8", std::vector<int64_t>(65, 1)), HasSubstr("rank"));
  EXPECT_THAT(show(std::string(100000, '['), "i8", {1}), HasSubstr("nested"));
}

TEST(Values, RandomDataIsFixed) {
  EXPECT_EQ(show("random", "i32", {4}), show("random:1", "i32", {4}));
  EXPECT_EQ(show("random:0", "i32", {4}), "4xi32=89,43,2,98");
  EXPECT_EQ(show("random:0", "f32", {2}), "2xf32=-0.23337841,0.86305594");
}

TEST(Values, RandomFloatsSpanTheirRange) {
  for (const char *element : {"bf16", "f16", "f32", "f64"}) {
    Array array = std::move(*parse("random", element, {50000}));
    double low = 0, high = 0;
    for (int64_t i = 0; i < array.numElements(); ++i) {
      low = std::min(low, array.element().loadFloat(array.at(i)));
      high = std::max(high, array.element().loadFloat(array.at(i)));
    }
    EXPECT_TRUE(low >= -1 && low < -0.99 && high > 0.99 && high < 1) << element;
  }
}

TEST(Values, EverySmallFloatReadsBack) {
  for (const char *element : {"f16", "bf16"}) {
    Array all = std::move(*parse("0", element, {65536}));
    ElementType type = all.element();
    for (int64_t i = 0; i < 65536; ++i) {
      type.storeInteger(all.at(i), i);
      if (std::isnan(type.loadFloat(all.at(i))))
        type.storeFloat(all.at(i), NAN);
    }
    Result<Array> back = parse(formatValue(all), element, {any});
    ASSERT_EQ(getMessage(back), "");
    EXPECT_TRUE(getBytes(*back) == getBytes(all));
  }
}

TEST(Values, FilesReadBack) {
  std::mt19937_64 random = makeGenerator();
  auto directory = TemporaryDirectory::create();
  for (const Array &array : makeArrays(random)) {
    for (const char *name : {"a=b.txt", "a.npy", "a.bin", "a.csv", "a.TSV"}) {
      std::string file = "@" + (*directory)->getPath(name);
      SCOPED_TRACE(array.spelling() + file);
      ASSERT_EQ(getMessage(writeValue(array, file)), "");
      Result<Array> back = parseValue(file, array.type(), 0);
      ASSERT_EQ(getMessage(back), "");
      EXPECT_EQ(getBytes(*back), getBytes(array));
      EXPECT_EQ(uintptr_t(back->data()) % Array::alignment, 0u);
    }
  }
}

TEST(Values, OddFiles) {
  auto directory = TemporaryDirectory::create();
  auto file = [&](const char *name, const std::string &bytes) {
    EXPECT_FALSE(writeFile((*directory)->getPath(name), bytes).failed());
    return "@" + (*directory)->getPath(name);
  };
  EXPECT_EQ(show(file("a.txt", "\xEF\xBB\xBF 1 2\r\n"), "i8", {2}), "2xi8=1,2");
  EXPECT_EQ(show("2xi4=" + file("a.bin", "\xf1\x0f"), "i4", {any}),
            "2xi4=1,-1");
  EXPECT_THAT(show(file("a.raw", "abc"), "f32"), HasSubstr("4 bytes for f32"));
  EXPECT_THAT(show(file("a.bin", "abcde"), "f32"), HasSubstr("but got more"));
  EXPECT_THAT(show(file("a.txt", file("a.txt", "")), "f32"),
              HasSubstr("needs a number"));
  EXPECT_THAT(show(file("a", "") + "b.txt", "f32"), HasSubstr("No such file"));
  std::string folder = (*directory)->getPath("folder.bin");
  ASSERT_FALSE(createDirectory(folder).failed());
  EXPECT_THAT(show("@" + folder, "f32"), HasSubstr("Is a directory"));
}

TEST(Values, DamagedTextIsReadOrRefused) {
  std::mt19937_64 random = makeGenerator();
  for (const Array &array : makeArrays(random)) {
    std::string text = formatValue(array);
    for (int i = 0; i < 50; ++i) {
      Result<Array> read = parseValue(corrupt(text, random), array.type(), 0);
      if (read.failed())
        EXPECT_EQ(read.failure().status, ExitStatus::Rejected);
      else
        EXPECT_EQ(read->spelling(), array.spelling());
    }
  }
}

TEST(Values, Views) {
  int16_t memory[8] = {};
  struct {
    MemRefHeader header;
    int64_t sizes[2], strides[2];
  } view{{nullptr, reinterpret_cast<char *>(memory), 6}, {2, 3}, {1, -3}};
  Buffer buffer{&view.header, 2, sizeof(int16_t)};
  Array array = std::move(*parse("1,2,3,4,5,6", "i16", {2, 3}));
  array.scatter(buffer);
  EXPECT_THAT(memory, testing::ElementsAre(3, 6, 0, 2, 5, 0, 1, 4));
  EXPECT_EQ(getBytes(*Array::gather(array.element(), buffer)), getBytes(array));
}

static std::string differ(const std::string &actual,
                          const std::string &expected, const char *element,
                          Tolerance tolerance = {}) {
  std::vector<int64_t> shape(llvm::count(actual, 'x'), any);
  return getMessage(compare(*parse(actual, element, shape),
                            *parse(expected, element, shape), tolerance));
}

TEST(Values, Closeness) {
  EXPECT_EQ(differ("4xf32=nan,inf,0,1", "4xf32=-nan,inf,-0,1.00001", "f32"),
            "");
  EXPECT_NE(differ("1", "1.00001", "f32", {0, 0}), "");
  EXPECT_NE(differ("1", "inf", "f32", {1, 1}), "");
  EXPECT_NE(differ("nan", "1", "f32", {1, 1}), "");
  EXPECT_EQ(differ("3+4j", "0", "complex<f32>", {5, 0}), "");
  EXPECT_NE(differ("3+4j", "0", "complex<f32>", {4.9, 0}), "");
  const char *largest = "18446744073709551615", *next = "18446744073709551614";
  EXPECT_NE(differ(largest, next, "ui64"), "");
  EXPECT_EQ(differ(largest, next, "ui64", {.atol = 1}), "");
}

TEST(Values, Mismatches) {
  EXPECT_EQ(differ("2x2xi8=iota", "2x2xi8=0,2,2,9", "i8"),
            "2 of 4 elements differ\n"
            "the worst is at [1, 1]: got 3, expected 9 (off by 6)\n"
            "at [0, 1]: got 1, expected 2 (off by 1)\n"
            "at [1, 1]: got 3, expected 9 (off by 6)");
  EXPECT_EQ(differ("2xi8", "3xi8", "i8"), "got 2xi8, expected 3xi8");
}

static bool printAlike(const Printout &actual, const Printout &expected,
                       Tolerance tolerance = {}) {
  return !compare(actual, expected, tolerance, "cpu").failed();
}

TEST(Values, Printouts) {
  for (auto [actual, expected] :
       {std::pair{"( 1.00001, -0, -nan )", "(1,  0, nan)"},
        {"t=1.50001ms", "t=1.5ms"},
        {"base@ = 0x55d0 rank = 1", "base@ = 0x7fe0 rank = 1"}})
    EXPECT_TRUE(printAlike({actual}, {expected})) << actual;
  for (auto [actual, expected] : {std::pair{"PASS", "FAIL"},
                                  {"100000", "100001"},
                                  {"9007199254740993", "9007199254740992"},
                                  {"0xfffffe", "0xffffff"},
                                  {"x1", "x2"},
                                  {"1.5/2", "1.5/3"},
                                  {"info", "inf"},
                                  {"1", "1 1"},
                                  {"1\n2\n", "2\n1\n"}})
    EXPECT_FALSE(printAlike({actual}, {expected})) << actual;
  EXPECT_TRUE(printAlike({"100000"}, {"100001"}, {.rtol = 1e-4}));
  EXPECT_FALSE(printAlike({"100000"}, {"100001"}, {.atol = 1e-3}));

  Printout threads{"a 1\n2\n", {{2, 2}, {4, 2}}};
  EXPECT_TRUE(printAlike(threads, {"a 2\n1\n", threads.unordered}));
  EXPECT_FALSE(printAlike(threads, {"a 2\n2\n", threads.unordered}));
}
