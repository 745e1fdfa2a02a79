// A whole program for qemu. It reads records, runs the instruction of each on its state, and writes
// the record back. A record is ModelTest.cpp's, and x28 points into its memory.

        .equ VECTORS, 256
        .equ FLAGS, 768
        .equ INSTRUCTION, 776
        .equ MEMORY, 1024
        .equ SIZE, 1536

        .macro transfer call, file
        adr x1, record
        mov x3, SIZE
1:      mov x0, \file
        mov x2, x3
        mov x8, \call
        svc 0
        cmp x0, 0
        b.le done
        add x1, x1, x0
        subs x3, x3, x0
        b.ne 1b
        .endm

        .macro registers op
        .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30
        \op x\n, [sp, 8 * \n]
        \op q\n, [sp, VECTORS + 16 * \n]
        .endr
        \op q31, [sp, VECTORS + 16 * 31]
        .endm

        .macro base op
        ldr x0, [sp, 8 * 28]
        add x1, sp, MEMORY
        \op x0, x0, x1
        str x0, [sp, 8 * 28]
        .endm

        .text
        .globl _start
_start: adr x0, record
        mov sp, x0
next:   transfer 63, 0
        ldr w0, [sp, INSTRUCTION]
        adr x1, slot
        str w0, [x1]
        isb
        base add
        ldr x0, [sp, FLAGS]
        msr nzcv, x0
        registers ldr
        bl slot
        ldr x30, [sp, 8 * 30]
        registers str
        mrs x0, nzcv
        str x0, [sp, FLAGS]
        base sub
        transfer 64, 1
        b next
done:   mov x0, 0
        mov x8, 93
        svc 0

// Each on a page of its own, so that a write makes qemu translate little again.
        .section .slot, "awx"
        .p2align 12
slot:   nop
        ret

        .bss
        .p2align 12
record: .skip SIZE
