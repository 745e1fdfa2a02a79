# Doubles two words mod 17, without reducing them.
	.text
	.globl	old_double
old_double:
	movd	(%rsi), %xmm0
	paddw	%xmm0, %xmm0
	movd	%xmm0, (%rdi)
	ret

	.section	.bfly.contracts,"e",%progbits
	.ascii	"!bfly.claims = !{!0}\n!bfly.format = !{!1}\n!bfly.functions = !{!2}\n"
	.ascii	"!0 = !{i64 1}\n!1 = !{i64 3}\n"
	.ascii	"!2 = !{!\"old_double\", !3, null, i64 8, !\"\", i1 false}\n"
	.ascii	"!3 = !{!4, !5, !6, !7}\n"
	.ascii	"!4 = !{!\"ring\", !\"cyclic\", !\"q\", i64 17, !\"n\", i64 2}\n"
	.ascii	"!5 = !{!\"input\", !\"a\", !\"bits\", i64 16, !\"range\", i64 0, i64 16, !\"scale\", i64 1,"
	.ascii	" !\"levels\", i64 0, !\"root\", i64 1, !\"order\", !\"standard\"}\n"
	.ascii	"!6 = !{!\"output\", !\"out\", !\"bits\", i64 16, !\"range\", i64 0, i64 32, !\"scale\", i64 1,"
	.ascii	" !\"levels\", i64 0, !\"root\", i64 1, !\"order\", !\"standard\"}\n"
	.ascii	"!7 = !{!\"function\", !8}\n!8 = !{!\"+\", !\"a\", !\"a\"}\n"
	.byte	0
