; llc replaces the result of SI_INIT_WHOLE_WAVE with a register that a select may not read, so the
; branch on it stays.
; REQUIRES: llc
; RUN: llc -mcpu=gfx1100 -stop-before=si-peephole-sdwa %s -o - | %gcn-opt-checked -mcpu=gfx1100 \
; RUN:   | llc -mcpu=gfx1100 -x mir -verify-machineinstrs -start-after=si-shrink-instructions | FileCheck %s

; CHECK-LABEL: shader:
; CHECK:       s_or_saveexec_b32 [[ACTIVE:s[0-9]+]], -1
; CHECK:       s_and_saveexec_b32 s{{[0-9]+}}, [[ACTIVE]]
; CHECK:       v_add_nc_u32

target triple = "amdgcn-amd-amdpal"

declare amdgpu_cs_chain void @next(i32 inreg, i32)

define amdgpu_cs_chain void @shader(i32 inreg %uniform, i32 %x) {
entry:
  %is_active = call i1 @llvm.amdgcn.init.whole.wave()
  br i1 %is_active, label %work, label %tail
work:
  %sum = add i32 %x, 12345
  br label %tail
tail:
  %result = phi i32 [ %sum, %work ], [ %x, %entry ]
  call void (ptr, i32, i32, i32, i32, ...) @llvm.amdgcn.cs.chain.p0.i32.i32.i32(ptr @next, i32 -1,
      i32 inreg %uniform, i32 %result, i32 0)
  unreachable
}
