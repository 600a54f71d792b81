; REQUIRES: llc
; llc cannot read the mmra operand that it prints. The filter drops it, which makes the fence stronger. The compile sees
; that, and gives llc's code.
; RUN: llc -mcpu=gfx1030 -stop-before=si-peephole-sdwa %s -o - | gcn-opt \
; RUN:   | llc -mcpu=gfx1030 -x mir -start-after=si-shrink-instructions -o - | grep buffer_gl0_inv
; RUN: llc -mcpu=gfx1030 %s -o %t.own
; RUN: gcn-opt -mcpu=gfx1030 %s -filetype=asm 2> %t.notes | diff - %t.own
; RUN: grep "note: 'k' keeps llc's code: on the way through MIR, 'buffer_gl0_inv' appeared" %t.notes
; Nor can it read the name of this block.
; RUN: sed 's/next/"a b"/' %s > %t.ll && llc -mcpu=gfx1030 %t.ll -o %t.own
; RUN: gcn-opt -mcpu=gfx1030 %t.ll -filetype=asm 2> %t.notes | diff - %t.own
; RUN: grep "note: the module keeps llc's code" %t.notes
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p, i1 %wanted) {
  br i1 %wanted, label %next, label %end
next:
  fence syncscope("workgroup") acquire, !mmra !0
  store i32 2, ptr addrspace(1) %p
  br label %end
end:
  ret void
}
!0 = !{!"amdgpu-synchronize-as", !"local"}
