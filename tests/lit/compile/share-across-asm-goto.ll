; REQUIRES: llc
; RUN: llc -mcpu=gfx900 -stop-before=si-peephole-sdwa %s -o - | %gcn-opt-checked -mcpu=gfx900 \
; RUN:   | llc -mcpu=gfx900 -x mir -start-after=si-shrink-instructions -o - | grep -E 'v_mul_lo|s_cbranch' | xargs | FileCheck %s
; INLINEASM_BR is no terminator, yet it can leave its block. A value shared between both paths must be made before it,
; or on each path. Placed after it, the multiply is skipped when the assembly jumps.
; CHECK: {{v_mul_lo.*s_cbranch|s_cbranch.*v_mul_lo.*v_mul_lo}}
target triple = "amdgcn-amd-amdhsa"
define void @cb(i32 %a, i32 %b, ptr addrspace(1) %p, i32 inreg %s) {
entry:
  callbr void asm sideeffect "s_cmp_eq_u32 $0, 0\0A\09s_cbranch_scc1 ${1:l}", "s,!i,~{scc}"(i32 %s) to label %fall [label %ind]
fall:
  %x = mul i32 %a, %b
  store volatile i32 %x, ptr addrspace(1) %p
  ret void
ind:
  store volatile i32 7, ptr addrspace(1) %p
  %y = mul i32 %a, %b
  %q = getelementptr i32, ptr addrspace(1) %p, i32 4
  store volatile i32 %y, ptr addrspace(1) %q
  ret void
}
