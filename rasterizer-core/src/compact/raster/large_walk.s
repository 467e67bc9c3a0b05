// What the routines of large_assembly.rs share: where the fields of `Walk` are, and the depth test.

.set .Lnext, 0
.irp name, from, right, longest, depth, depth_across, stored, row, spans, spans_end, left, depth_down, row_bytes, end
.set .L\name, .Lnext
.set .Lnext, .Lnext + 4
.endr
// Each edge is a column, a remainder, the steps of both, and a divisor.
.set .Lleft_edge, .Lnext
.set .Lright_edge, .Lnext + 20

// These follow a comparison of the stored depth with the new one.
.macro if_seen label
    .if {or_equal}
    bge     \label
    .else
    bgt     \label
    .endif
.endm
.macro if_hidden label
    .if {or_equal}
    blt     \label
    .else
    ble     \label
    .endif
.endm
