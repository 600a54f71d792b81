; REQUIRES: llc
; RUN: llc -mcpu=gfx1100 -stop-before=si-peephole-sdwa %s -o - | %gcn-opt-checked -mcpu=gfx1100 \
; RUN:   | llc -mcpu=gfx1100 -x mir -start-after=si-shrink-instructions -o - | FileCheck %s
; llc puts a whole 32-bit register in a lo16 slot of a REG_SEQUENCE. Once its other reads are folded away,
; detect-dead-lanes takes that register for undefined, and the copysign loses its magnitude. Naming the half
; (%52.lo16) in the slot avoids it.
; CHECK-NOT: v_bfi_b32 {{v[0-9]+}}, 0x7fff, [[SAME:v[0-9]+]], [[SAME]]{{$}}
; CHECK: s_endpgm
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %in, ptr addrspace(1) %out, ptr addrspace(1) noalias %u) {
  %l = call i32 @llvm.amdgcn.workitem.id.x()
  %p = getelementptr [256 x i8], ptr addrspace(1) %in, i32 %l
  %q = getelementptr [256 x i8], ptr addrspace(1) %out, i32 %l
  %m = load half, ptr addrspace(1) %u
  %c = icmp ult i32 %l, 16
  br i1 %c, label %then, label %end
then:
  %s = load half, ptr addrspace(1) %p
  %x = call half @llvm.copysign.f16(half %m, half %s)
  %y = fmul half %x, %m
  store half %y, ptr addrspace(1) %q
  br label %end
end:
  %z = fadd half %m, 1.0
  %r = getelementptr i8, ptr addrspace(1) %q, i32 2
  store half %z, ptr addrspace(1) %r
  ret void
}
