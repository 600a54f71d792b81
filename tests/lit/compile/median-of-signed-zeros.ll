; REQUIRES: llc
; RUN: llc -mcpu=gfx1100 -stop-before=si-peephole-sdwa %s -o - | %gcn-opt-checked -mcpu=gfx1100 \
; RUN:   | llc -mcpu=gfx1100 -x mir -start-after=si-shrink-instructions -o - | FileCheck %s
; med3(-0, -1, +0) is +0: the hardware drops the first source that equals the greatest, and takes the greater of the rest.
; CHECK: {{v_med3_f32|-0.5, 0,|, 0, -0.5}}
target triple = "amdgcn-amd-amdhsa"
define float @med(i32 %i) {
  %c = icmp eq i32 %i, 0
  %x = select i1 %c, float -0.0, float -0.5
  %r = call float @llvm.amdgcn.fmed3.f32(float %x, float -1.0, float 0.0)
  ret float %r
}
