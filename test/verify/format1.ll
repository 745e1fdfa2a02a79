; ModuleID = 'ring'
source_filename = "ring"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

@ring_polymul.table = internal externally_initialized constant [10 x i16] [i16 4, i16 -15420, i16 17, i16 4, i16 -15420, i16 17, i16 -2, i16 7710, i16 -8, i16 30840], align 32

; Function Attrs: nounwind alignstack(32) uwtable
define void @ring_polymul(ptr %out, ptr %a, ptr %b) #0 !bfly.contract !2 {
entry:
  %tmp0 = alloca [2 x i16], align 32
  %0 = load <1 x i16>, ptr %a, align 2
  %a.0.words = shufflevector <1 x i16> %0, <1 x i16> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  %1 = getelementptr i16, ptr %a, i64 1
  %2 = load <1 x i16>, ptr %1, align 2
  %a.1.words = shufflevector <1 x i16> %2, <1 x i16> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  %3 = load <1 x i16>, ptr @ring_polymul.table, align 2
  %level0.1.constant = shufflevector <1 x i16> %3, <1 x i16> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  %level0.1.mulhi = call <8 x i16> @llvm.x86.sse2.pmulh.w(<8 x i16> %a.1.words, <8 x i16> %level0.1.constant)
  %4 = load <1 x i16>, ptr getelementptr (i16, ptr @ring_polymul.table, i64 1), align 2
  %level0.1.constant1 = shufflevector <1 x i16> %4, <1 x i16> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  %level0.1.mullo = mul <8 x i16> %a.1.words, %level0.1.constant1
  %5 = load <1 x i16>, ptr getelementptr (i16, ptr @ring_polymul.table, i64 2), align 2
  %level0.1.constant2 = shufflevector <1 x i16> %5, <1 x i16> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  %level0.1.mulhi3 = call <8 x i16> @llvm.x86.sse2.pmulh.w(<8 x i16> %level0.1.mullo, <8 x i16> %level0.1.constant2)
  %level0.1.sub = sub <8 x i16> %level0.1.mulhi, %level0.1.mulhi3
  %level0.0.add = add <8 x i16> %a.0.words, %level0.1.sub
  %level0.1.sub4 = sub <8 x i16> %a.0.words, %level0.1.sub
  %6 = shufflevector <8 x i16> %level0.0.add, <8 x i16> zeroinitializer, <1 x i32> zeroinitializer
  store <1 x i16> %6, ptr %tmp0, align 2
  %7 = getelementptr i16, ptr %tmp0, i64 1
  %8 = shufflevector <8 x i16> %level0.1.sub4, <8 x i16> zeroinitializer, <1 x i32> zeroinitializer
  store <1 x i16> %8, ptr %7, align 2
  %9 = load <1 x i16>, ptr %tmp0, align 2
  %level0.0.words = shufflevector <1 x i16> %9, <1 x i16> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  %10 = getelementptr i16, ptr %tmp0, i64 1
  %11 = load <1 x i16>, ptr %10, align 2
  %level0.1.words = shufflevector <1 x i16> %11, <1 x i16> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  %12 = load <1 x i16>, ptr %b, align 2
  %b.0.words = shufflevector <1 x i16> %12, <1 x i16> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  %13 = getelementptr i16, ptr %b, i64 1
  %14 = load <1 x i16>, ptr %13, align 2
  %b.1.words = shufflevector <1 x i16> %14, <1 x i16> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  %15 = load <1 x i16>, ptr getelementptr (i16, ptr @ring_polymul.table, i64 3), align 2
  %level0.1.constant5 = shufflevector <1 x i16> %15, <1 x i16> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  %level0.1.mulhi6 = call <8 x i16> @llvm.x86.sse2.pmulh.w(<8 x i16> %b.1.words, <8 x i16> %level0.1.constant5)
  %16 = load <1 x i16>, ptr getelementptr (i16, ptr @ring_polymul.table, i64 4), align 2
  %level0.1.constant7 = shufflevector <1 x i16> %16, <1 x i16> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  %level0.1.mullo8 = mul <8 x i16> %b.1.words, %level0.1.constant7
  %17 = load <1 x i16>, ptr getelementptr (i16, ptr @ring_polymul.table, i64 5), align 2
  %level0.1.constant9 = shufflevector <1 x i16> %17, <1 x i16> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  %level0.1.mulhi10 = call <8 x i16> @llvm.x86.sse2.pmulh.w(<8 x i16> %level0.1.mullo8, <8 x i16> %level0.1.constant9)
  %level0.1.sub11 = sub <8 x i16> %level0.1.mulhi6, %level0.1.mulhi10
  %level0.0.add12 = add <8 x i16> %b.0.words, %level0.1.sub11
  %level0.1.sub13 = sub <8 x i16> %b.0.words, %level0.1.sub11
  %product.0.mullo = mul <8 x i16> %level0.0.words, %level0.0.add12
  %product.1.mullo = mul <8 x i16> %level0.1.words, %level0.1.sub13
  %level0.0.add14 = add <8 x i16> %product.0.mullo, %product.1.mullo
  %level0.1.sub15 = sub <8 x i16> %product.0.mullo, %product.1.mullo
  %18 = load <1 x i16>, ptr getelementptr (i16, ptr @ring_polymul.table, i64 6), align 2
  %level0.1.constant16 = shufflevector <1 x i16> %18, <1 x i16> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  %level0.1.mulhi17 = call <8 x i16> @llvm.x86.sse2.pmulh.w(<8 x i16> %level0.1.sub15, <8 x i16> %level0.1.constant16)
  %19 = load <1 x i16>, ptr getelementptr (i16, ptr @ring_polymul.table, i64 7), align 2
  %level0.1.constant18 = shufflevector <1 x i16> %19, <1 x i16> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  %level0.1.mullo19 = mul <8 x i16> %level0.1.sub15, %level0.1.constant18
  %level0.1.mulhi20 = call <8 x i16> @llvm.x86.sse2.pmulh.w(<8 x i16> %level0.1.mullo19, <8 x i16> %level0.1.constant9)
  %level0.1.sub21 = sub <8 x i16> %level0.1.mulhi17, %level0.1.mulhi20
  %level0.1.add = add <8 x i16> %level0.1.sub21, %level0.1.constant9
  %level0.1.minu = call <8 x i16> @llvm.umin.v8i16(<8 x i16> %level0.1.sub21, <8 x i16> %level0.1.add)
  %20 = load <1 x i16>, ptr getelementptr (i16, ptr @ring_polymul.table, i64 8), align 2
  %level0.0.constant = shufflevector <1 x i16> %20, <1 x i16> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  %level0.0.mulhi = call <8 x i16> @llvm.x86.sse2.pmulh.w(<8 x i16> %level0.0.add14, <8 x i16> %level0.0.constant)
  %21 = load <1 x i16>, ptr getelementptr (i16, ptr @ring_polymul.table, i64 9), align 2
  %level0.0.constant22 = shufflevector <1 x i16> %21, <1 x i16> zeroinitializer, <8 x i32> <i32 0, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1, i32 1>
  %level0.0.mullo = mul <8 x i16> %level0.0.add14, %level0.0.constant22
  %level0.0.mulhi23 = call <8 x i16> @llvm.x86.sse2.pmulh.w(<8 x i16> %level0.0.mullo, <8 x i16> %level0.1.constant9)
  %level0.0.sub = sub <8 x i16> %level0.0.mulhi, %level0.0.mulhi23
  %level0.0.add24 = add <8 x i16> %level0.0.sub, %level0.1.constant9
  %level0.0.minu = call <8 x i16> @llvm.umin.v8i16(<8 x i16> %level0.0.sub, <8 x i16> %level0.0.add24)
  %22 = shufflevector <8 x i16> %level0.0.minu, <8 x i16> zeroinitializer, <1 x i32> zeroinitializer
  store <1 x i16> %22, ptr %out, align 2
  %23 = getelementptr i16, ptr %out, i64 1
  %24 = shufflevector <8 x i16> %level0.1.minu, <8 x i16> zeroinitializer, <1 x i32> zeroinitializer
  store <1 x i16> %24, ptr %23, align 2
  ret void
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(none)
declare <8 x i16> @llvm.x86.sse2.pmulh.w(<8 x i16>, <8 x i16>) #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare <8 x i16> @llvm.umin.v8i16(<8 x i16>, <8 x i16>) #2

attributes #0 = { nounwind alignstack=32 uwtable "no-builtins" "target-cpu"="x86-64" "target-features"="+avx2" "tune-cpu"="skylake" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(none) }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }

!llvm.module.flags = !{!0}
!bfly.format = !{!1}

!0 = !{i32 8, !"PIC Level", i32 2}
!1 = !{i64 1}
!2 = !{!3, !4, !5, !6, !7}
!3 = !{!"ring", !"negacyclic", !"q", i64 17, !"n", i64 2}
!4 = !{!"input", !"a", !"bits", i64 16, !"range", i64 0, i64 16, !"scale", i64 1, !"levels", i64 0, !"root", i64 1, !"order", !"standard"}
!5 = !{!"input", !"b", !"bits", i64 16, !"range", i64 0, i64 16, !"scale", i64 1, !"levels", i64 0, !"root", i64 1, !"order", !"standard"}
!6 = !{!"output", !"out", !"bits", i64 16, !"range", i64 0, i64 16, !"scale", i64 1, !"levels", i64 0, !"root", i64 1, !"order", !"standard"}
!7 = !{!"function", !8}
!8 = !{!"*", !"a", !"b"}
