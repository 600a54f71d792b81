; REQUIRES: llc
; RUN: llc -mcpu=gfx1100 %s -o %t.own
; RUN: llc -mcpu=gfx1100 -stop-before=si-peephole-sdwa %s -o - | gcn-opt \
; RUN:   | llc -mcpu=gfx1100 -x mir -start-after=si-shrink-instructions -o - | diff - %t.own
; Unmended, a resumed llc gives each of these four user SGPRs in COMPUTE_PGM_RSRC2.
target triple = "amdgcn--amdpal"
define amdgpu_cs_chain void @link(ptr inreg %next, i32 inreg %scalar, i32 %vector) {
  call void (ptr, i32, i32, i32, i32, ...) @llvm.amdgcn.cs.chain(ptr %next, i32 -1, i32 inreg %scalar, i32 %vector, i32 0)
  unreachable
}

define amdgpu_gfx float @callable(float %x) {
  ret float %x
}
