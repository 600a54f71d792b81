; Whole-wave code writes every lane of its registers, and llc takes a VGPR that only the second arm of
; a branch reads to be free in the first. So each arm must make its own copy of a constant.
; REQUIRES: llc
; RUN: llc -mcpu=gfx900 -stop-before=si-peephole-sdwa %s -o - | %gcn-opt-checked -mcpu=gfx900 \
; RUN:   | llc -mcpu=gfx900 -x mir -verify-machineinstrs -start-after=si-shrink-instructions | FileCheck %s

; CHECK-LABEL: scan_in_both_arms:
; CHECK-NOT:   v_bfrev_b32
; CHECK:       s_and_saveexec_b64
; CHECK:       v_bfrev_b32_e32 v{{[0-9]+}}, -2
; CHECK:       v_xor_b32
; CHECK:       v_bfrev_b32_e32 v{{[0-9]+}}, -2
; CHECK:       v_add_u32

target triple = "amdgcn-amd-amdpal"

define amdgpu_cs void @scan_in_both_arms(ptr addrspace(1) inreg %out, i32 %x, i32 %y) {
  %is_small = icmp ult i32 %x, 5
  br i1 %is_small, label %then, label %else
then:
  %then.all = call i32 @llvm.amdgcn.set.inactive(i32 %y, i32 2147483647)
  %then.next = call i32 @llvm.amdgcn.ds.swizzle(i32 %then.all, i32 1055)
  %then.pair = call i32 @llvm.smin(i32 %then.all, i32 %then.next)
  %then.far = call i32 @llvm.amdgcn.ds.swizzle(i32 %then.pair, i32 2079)
  %then.quad = add i32 %then.pair, %then.far
  %then.result = call i32 @llvm.amdgcn.strict.wwm(i32 %then.quad)
  store volatile i32 %then.result, ptr addrspace(1) %out
  br label %end
else:
  %else.all = call i32 @llvm.amdgcn.set.inactive(i32 %y, i32 2147483647)
  %else.next = call i32 @llvm.amdgcn.ds.swizzle(i32 %else.all, i32 1055)
  %else.pair = call i32 @llvm.smin(i32 %else.all, i32 %else.next)
  %else.far = call i32 @llvm.amdgcn.ds.swizzle(i32 %else.pair, i32 2079)
  %else.quad = xor i32 %else.pair, %else.far
  %else.result = call i32 @llvm.amdgcn.strict.wwm(i32 %else.quad)
  store volatile i32 %else.result, ptr addrspace(1) %out
  br label %end
end:
  ret void
}
