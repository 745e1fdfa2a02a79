// Everything outside arithmetic that must stop a proof, each beside a near twin that passes.

#include "Kernel.h"

namespace bfly::verify::test {
namespace {

const std::string copy = Kernel{}.text();
const std::string store = "store <2 x i16> %r2, ptr %out, align 2";

/// The copying kernel, with more instructions before it stores.
std::string with(const std::string &lines) {
  return Kernel{.body = lines + "\n %r = add V %x, #0"}.text();
}

std::string withTable(const std::string &declaration, const std::string &lines) {
  return "@t = " + declaration + " [2 x i16] [i16 0, i16 7], align 4\n" + with(lines);
}

std::string loop(const std::string &step, const std::string &start = "0") {
  return with("br label %loop\nloop:\n %i = phi i64 [" + start + ", %entry], [%j, %loop]\n %j = " +
              step + "\n %c = icmp ne i64 %j, 8\n br i1 %c, label %loop, label %done\ndone:");
}

TEST(Memory, AccessesStayInBounds) {
  auto loadAt = [](const std::string &offset) {
    return with("%p = getelementptr i8, ptr %a, i64 " + offset + "\n %v = load i16, ptr %p");
  };
  EXPECT_TRUE(isProved(loadAt("2")));
  EXPECT_TRUE(is(Verdict::Refuted, loadAt("4"), "at byte 4 of %a is out of bounds"));
  EXPECT_TRUE(is(Verdict::Refuted, loadAt("-2"), "at byte -2 of %a is out of bounds"));
  EXPECT_TRUE(is(Verdict::Refuted, with("store V %x, ptr %out, align 2"), "out of bounds"));
  EXPECT_TRUE(isRejected(replaced(loadAt("1"), "ptr %p", "ptr %p, align 1"), "splits words"));
}

TEST(Memory, InputsAndTablesAreNotWritten) {
  EXPECT_TRUE(is(Verdict::Refuted, with("store i16 0, ptr %a"), "of %a is not allowed"));
  EXPECT_TRUE(is(Verdict::Refuted, withTable("internal constant", "store i16 0, ptr @t"),
                 "of @t is not allowed"));
}

TEST(Memory, NothingIsReadBeforeItIsWritten) {
  EXPECT_TRUE(is(Verdict::Refuted, with("%v = load i16, ptr %out"), "read before it is written"));
  const std::string stack = "%p = alloca [2 x i16]\n store i16 1, ptr %p\n";
  EXPECT_TRUE(isProved(with(stack + "%v = load i16, ptr %p")));
  EXPECT_TRUE(is(Verdict::Refuted, with(stack + "%v = load <2 x i16>, ptr %p, align 2"),
                 "word 1 of %p is read before it is written"));
}

TEST(Memory, EveryOutputWordIsWritten) {
  EXPECT_TRUE(is(Verdict::Refuted, replaced(copy, store, "store i16 0, ptr %out"),
                 "output word 1 is never written"));
}

TEST(Memory, AlignmentIsNotOverstated) {
  EXPECT_TRUE(is(Verdict::Refuted, replaced(copy, "%a, align 2", "%a, align 4"), "alignment"));
  EXPECT_TRUE(is(Verdict::Refuted, replaced(copy, "%out, align 2", "%out"), "alignment"));
  auto storeAt = [](const std::string &offset, const std::string &alignment) {
    return with("%s = alloca [64 x i16], align 16\n %p = getelementptr i8, ptr %s, i64 " + offset +
                "\n store V %x, ptr %p, align " + alignment);
  };
  EXPECT_TRUE(isProved(storeAt("16", "16")));
  EXPECT_TRUE(is(Verdict::Refuted, storeAt("8", "16"), "alignment"));
  EXPECT_TRUE(is(Verdict::Refuted, storeAt("32", "32"), "alignment"));
}

TEST(Memory, TheOutputMayBeAnInput) {
  const std::string early = replaced(copy, "entry:", "entry:\n store i16 0, ptr %out");
  EXPECT_TRUE(is(Verdict::Refuted, early, "the output in place of a"));
  EXPECT_TRUE(isProved(with("store i16 0, ptr %out\n %p = getelementptr i16, ptr %a, i64 1\n"
                            "%v = load i16, ptr %p")));
}

TEST(Memory, TablesAreInternalConstants) {
  const std::string load = "%v = load i16, ptr getelementptr inbounds (i8, ptr @t, i64 2)";
  EXPECT_TRUE(isProved(withTable("internal externally_initialized constant", load)));
  for (const char *kind :
       {"internal global", "weak constant", "constant", "internal thread_local constant"})
    EXPECT_TRUE(is(Verdict::NotProved, withTable(kind, load), "not a plain internal constant"));
  EXPECT_TRUE(isRejected(withTable("internal constant", replaced(load, "i64 2", "i64 6"))));
}

TEST(Memory, TheStackIsBounded) {
  EXPECT_TRUE(isRejected(with("%p = alloca [1000000000 x i16]"), "too large"));
  EXPECT_TRUE(isRejected(with("br label %next\nnext:\n %p = alloca i16"), "entry block"));
}

TEST(ConstantTime, NoBranchOrAddressDependsOnData) {
  const std::string word = "%w = extractelement V %x, i64 0\n";
  EXPECT_TRUE(isProved(with(word)));
  EXPECT_TRUE(
      isRejected(with(word + "%c = icmp eq i16 %w, 0\n br i1 %c, label %next, label %next\nnext:"),
                 "may depend on data"));
  EXPECT_TRUE(isRejected(with(word + "%p = getelementptr i16, ptr %a, i16 %w"), "depend on data"));
  EXPECT_TRUE(isRejected(with(word + "%v = extractelement V %x, i16 %w"), "not a constant"));
  EXPECT_TRUE(isRejected(with("%c = icmp eq V %x, #0\n %b = bitcast <8 x i1> %c to i8")));
  EXPECT_TRUE(isRejected(with("%c = icmp eq V %x, #0\n %b = extractelement <8 x i1> %c, i64 0")));
}

TEST(ConstantTime, NothingDivides) {
  for (const std::string op : {"udiv", "sdiv", "urem", "srem"})
    EXPECT_TRUE(is(Verdict::NotProved, with("%d = " + op + " V %x, #3329"), "it divides"));
}

TEST(Control, LoopsMustEnd) {
  EXPECT_TRUE(isProved(loop("add i64 %i, 2")));
  EXPECT_TRUE(is(Verdict::NotProved, loop("add i64 %i, 3"), "has not returned"));
  const std::string steppingByAWord =
      loop("add i64 %i, 0\n %w = extractelement V #3, i64 0\n %k = zext i16 %w to i64");
  EXPECT_TRUE(is(Verdict::NotProved, steppingByAWord, "has not returned"));
}

TEST(Control, PhisChangeTogether) {
  auto swapping = [](const std::string &rounds) {
    return Kernel{.body = "br label %loop\nloop:\n %i = phi i64 [0, %entry], [%j, %loop]\n"
                          "%s = phi V [#0, %entry], [%r, %loop]\n"
                          "%r = phi V [%x, %entry], [%s, %loop]\n %j = add i64 %i, 1\n"
                          "%c = icmp ult i64 %j, " +
                          rounds + "\n br i1 %c, label %loop, label %done\ndone:"}
        .text();
  };
  EXPECT_TRUE(isProved(swapping("3")));
  EXPECT_TRUE(is(Verdict::Refuted, swapping("4"), "not congruent"));
}

TEST(Control, PointersCompareOnlyWithinOneArray) {
  const std::string end = "%p = getelementptr i8, ptr %a, i64 4\n";
  EXPECT_TRUE(isProved(with(end + "%c = icmp ult ptr %a, %p")));
  EXPECT_TRUE(isRejected(with(end + "%c = icmp slt ptr %a, %p"), "where the arrays lie"));
  EXPECT_TRUE(isRejected(with("%c = icmp eq ptr %a, %out"), "where the arrays lie"));
  EXPECT_TRUE(isRejected(with("%i = ptrtoint ptr %a to i64"), "not supported"));
  EXPECT_TRUE(isRejected(with("%v = load i16, ptr null"), "not supported"));
}

TEST(Poison, FlagsOnCountersAreChecked) {
  EXPECT_TRUE(isProved(loop("add nuw nsw i64 %i, 2")));
  EXPECT_TRUE(isProved(loop("add nsw i64 %i, 2", "-4")));
  EXPECT_TRUE(isRejected(loop("add nuw i64 %i, 2", "-4"), "poison"));
  for (const char *line :
       {"%v = shl i64 1, 64", "%v = lshr exact i64 3, 1", "%v = or disjoint i64 3, 1",
        "%v = mul nsw i32 65536, 32768", "%v = trunc nuw i64 256 to i8",
        "%v = zext nneg i8 -1 to i64", "%v = getelementptr inbounds i8, ptr %a, i64 5"})
    EXPECT_TRUE(isRejected(with(line), "poison")) << line;
  EXPECT_TRUE(isRejected(with("%v = add i64 undef, 1")));
}

TEST(Poison, FlagsOnWordsAreProvedOrRefused) {
  const std::pair<const char *, const char *> twins[] = {
      {"add nsw V %x, #29439", "add nsw V %x, #29440"},
      {"add nuw V %x, #62207", "add nuw V %x, #62208"},
      {"sub nuw V #3328, %x", "sub nuw V #3327, %x"},
      {"sub nsw V #-29440, %x", "sub nsw V #-29441, %x"},
      {"mul nsw V %x, #9", "mul nsw V %x, #10"},
      {"mul nuw V %x, #19", "mul nuw V %x, #20"},
      {"shl nsw V %x, #3", "shl nsw V %x, #4"},
      {"shl nuw V %x, #4", "shl nuw V %x, #5"},
      {"lshr exact V %x, #0", "lshr exact V %x, #1"},
      {"or disjoint V %x, #4096", "or disjoint V %x, #2048"}};
  for (const auto &[kept, broken] : twins) {
    EXPECT_TRUE(isProved(with(std::string("%v = ") + kept))) << kept;
    EXPECT_TRUE(isRejected(with(std::string("%v = ") + broken), "poison")) << broken;
  }
}

TEST(Poison, ItMustNotReachTheOutput) {
  auto second = [](const std::string &value) {
    return Kernel{.body = "%v = insertelement V #0, i16 " + value + "\n %r = add V %x, %v"}.text();
  };
  EXPECT_TRUE(isProved(second("poison, i64 2")));
  EXPECT_TRUE(isRejected(second("poison, i64 1"), "output word 1 may be poison"));
  EXPECT_TRUE(isRejected(second("undef, i64 1"), "output word 1 may be poison"));
  EXPECT_TRUE(
      isRejected(Kernel{.body = "%v = shl V %x, #16\n %r = add V %x, %v"}.text(), "poison"));
}

TEST(Poison, ItSpreadsThroughAWiderElement) {
  auto through = [](const std::string &type) {
    return Kernel{.body = "%v = insertelement V %x, i16 poison, i64 2\n %w = bitcast V %v to " +
                          type + "\n %r = bitcast " + type + " %w to V"}
        .text();
  };
  EXPECT_TRUE(isProved(through("<4 x float>")));
  EXPECT_TRUE(isRejected(through("<2 x i64>"), "poison"));
}

TEST(Poison, ItSpreadsToBothHalvesOfADoubleWord) {
  auto through = [](const std::string &lane) {
    return Kernel{.body = "%v = insertelement V %x, i16 poison, i64 " + lane +
                          "\n %w = zext V %v to <8 x i32>\n %s = shl <8 x i32> %w, splat (i32 16)\n"
                          "%z = trunc <8 x i32> %s to V\n %r = add V %x, %z"}
        .text();
  };
  EXPECT_TRUE(isProved(through("2")));
  EXPECT_TRUE(isRejected(through("1"), "output word 1 may be poison"));
}

TEST(Poison, FlagsOnDoubleWordsAreProvedOrRefused) {
  const std::pair<const char *, const char *> twins[] = {
      {"mul nsw W %s, %s", "mul nuw W %s, %s"},
      {"mul nuw W %u, %u", "mul nsw W %u, %u"},
      {"ashr exact W %l, splat (i32 16)", "ashr exact W %l, splat (i32 17)"},
      {"trunc nsw W %s to V", "trunc nuw W %s to V"},
      {"add W %l, %l", "add nsw W %l, %l"},
      {"zext V %x to W", "zext nneg V %x to W"}};
  auto after = [](const std::string &line) {
    return with("%s = sext V %x to <8 x i32>\n %u = zext V %x to <8 x i32>\n"
                "%l = shl <8 x i32> %u, splat (i32 16)\n %v = " +
                replaced(line, "W", "<8 x i32>"));
  };
  for (const auto &[kept, broken] : twins) {
    EXPECT_TRUE(isProved(after(kept))) << kept;
    EXPECT_TRUE(is(Verdict::NotProved, after(broken), "refused")) << broken;
  }
}

TEST(Promises, OnlyTrueAttributesPass) {
  auto onInput = [](const std::string &text) { return replaced(copy, "ptr %a", text + " %a"); };
  EXPECT_TRUE(isProved(onInput("ptr nocapture readonly align 2 dereferenceable(4)")));
  for (const std::string attribute :
       {"noalias", "align 4", "dereferenceable(6)", "writeonly", "readnone", "byval(i16)", "inreg"})
    EXPECT_TRUE(isRejected(onInput("ptr " + attribute))) << attribute;
  EXPECT_TRUE(isRejected(replaced(copy, "ptr %out", "ptr readonly %out"), "not allowed"));

  auto onKernel = [](const std::string &text) {
    return replaced(copy, "!bfly.c", text + " !bfly.c");
  };
  EXPECT_TRUE(isProved(
      onKernel(R"(nounwind alignstack(32) memory(argmem: readwrite) "target-features"="+avx2")")));
  for (const char *attribute : {"noreturn", "memory(read)", "naked", "speculatable",
                                R"("instrument-function-entry"="f")", "prologue i8 195", "!x !0"})
    EXPECT_TRUE(is(Verdict::NotProved, onKernel(attribute), "not supported")) << attribute;
}

TEST(Promises, LinkageTargetAndMetadataAreChecked) {
  EXPECT_TRUE(isRejected(replaced(copy, "define", "define weak"), "external definition"));
  EXPECT_TRUE(isRejected(replaced(copy, "define", "define fastcc"), "calling convention"));
  EXPECT_TRUE(isRejected("target datalayout = \"E\"\n" + copy, "little-endian"));
  EXPECT_TRUE(isRejected("target triple = \"avr\"\n" + copy, "target"));
  EXPECT_TRUE(isRejected(replaced(copy, "ptr %a)", "ptr %a, ptr %b)"), "each input"));
  EXPECT_TRUE(isRejected(with("%v = load i16, ptr %a, !range !{i16 0, i16 1}"), "metadata"));
  EXPECT_TRUE(isRejected(with("%v = call noundef V @llvm.umin.v8i16(V %x, V %x)"), "attributes"));
}

TEST(Unknown, InstructionsAreRefusedEvenWhenUnused) {
  EXPECT_TRUE(is(Verdict::NotProved, "declare void @abort()\n" + with("call void @abort()"),
                 "refused `call void @abort()`"));
  for (const char *line :
       {R"(call void asm "", ""())", "fence seq_cst", "%v = fadd float 1.0, 2.0",
        "%v = load atomic i16, ptr %a seq_cst, align 2", "%v = load ptr, ptr %a, align 2",
        "%v = sext V %x to <8 x i64>", "%v = load i8, ptr %a", "%v = add <64 x i16> poison, poison",
        "%w = bitcast V %x to <2 x i64>\n %v = add <2 x i64> %w, %w",
        "%v = call i16 @llvm.ctpop.i16(i16 1)"})
    EXPECT_TRUE(is(Verdict::NotProved, with(line), "refused")) << line;
}

} // namespace
} // namespace bfly::verify::test
