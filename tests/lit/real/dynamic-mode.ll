; Only the IR attributes say that the caller chooses the floating-point mode.
; REQUIRES: llc
; RUN: llc -mcpu=gfx900 -stop-before=si-peephole-sdwa %s -o - | %gcn-opt-checked -mcpu=gfx900 \
; RUN:   | llc -mcpu=gfx900 -x mir -verify-machineinstrs -start-after=si-shrink-instructions | FileCheck %s

target triple = "amdgcn-amd-amdhsa"

; Where denormals are flushed they equal zero, which no class test can say.
; CHECK-LABEL: zero_or_special:
; CHECK:       v_cmp_eq_f32
define i1 @zero_or_special(float %x) "denormal-fp-math"="dynamic,dynamic" {
  %is_zero = fcmp oeq float %x, 0.0
  %is_special = call i1 @llvm.is.fpclass(float %x, i32 515)
  %either = or i1 %is_zero, %is_special
  ret i1 %either
}

; CHECK-LABEL: zero_or_special_in_known_mode:
; CHECK-NOT:   v_cmp_eq_f32
; CHECK:       v_cmp_class_f32
; CHECK-NOT:   v_cmp_eq_f32
define i1 @zero_or_special_in_known_mode(float %x) {
  %is_zero = fcmp oeq float %x, 0.0
  %is_special = call i1 @llvm.is.fpclass(float %x, i32 515)
  %either = or i1 %is_zero, %is_special
  ret i1 %either
}

; The sum is infinity or the greatest float, by the rounding mode.
; CHECK-LABEL: overflow:
; CHECK:       v_add_f32
define float @overflow() strictfp {
  %sum = call float @llvm.experimental.constrained.fadd.f32(float 0x47EFFFFFE0000000, float 0x47EFFFFFE0000000,
      metadata !"round.dynamic", metadata !"fpexcept.strict") strictfp
  ret float %sum
}
