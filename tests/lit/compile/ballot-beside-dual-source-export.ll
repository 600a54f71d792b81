; REQUIRES: llc
; RUN: llc -mcpu=gfx1100 -stop-before=si-peephole-sdwa %s -o - | %gcn-opt-checked -mcpu=gfx1100 \
; RUN:   | llc -mcpu=gfx1100 -x mir -start-after=si-shrink-instructions -o - | FileCheck %s
; llc computes whatever feeds an export to target 21 or 22 for whole quads, so the mask has bits for helper lanes. The
; ballot must be made again, or cut to EXEC, once those are switched off.
; CHECK: dual_src_blend1
; CHECK: {{v_cmp_|s_and_b32 .*exec}}
; CHECK: global_store_b32
target triple = "amdgcn--"
define amdgpu_ps void @dual(float %a, float %b, float %x, float %y, ptr addrspace(1) inreg %p) {
  %c1 = fcmp olt float %a, %b
  %c2 = fcmp olt float %x, %y
  %c = and i1 %c1, %c2
  %col = select i1 %c, float %a, float %x
  call void @llvm.amdgcn.exp.f32(i32 21, i32 1, float %col, float poison, float poison, float poison, i1 false, i1 true)
  call void @llvm.amdgcn.exp.f32(i32 22, i32 1, float %col, float poison, float poison, float poison, i1 true, i1 true)
  %m = call i32 @llvm.amdgcn.ballot.i32(i1 %c)
  store i32 %m, ptr addrspace(1) %p
  ret void
}
