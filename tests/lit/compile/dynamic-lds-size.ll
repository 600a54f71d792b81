; REQUIRES: llc
; RUN: gcn-opt -mcpu=gfx900 %s -filetype=asm -o - | FileCheck %s
; RUN: llc -mcpu=gfx900 -stop-before=si-peephole-sdwa %s -o - | gcn-opt -mcpu=gfx900 \
; RUN:   | llc -mcpu=gfx900 -x mir -start-after=si-shrink-instructions -o - | FileCheck %s
; The kernel reads the hidden argument that holds the size of its dynamic LDS. MIR does not record that it has any, so
; a resumed llc leaves that argument out of the metadata.
; CHECK: hidden_dynamic_lds_size
target triple = "amdgcn-amd-amdhsa"
@lds = external addrspace(3) global [0 x i32], align 4
define amdgpu_kernel void @k(ptr addrspace(1) %p, i32 %i) {
  %q = getelementptr i32, ptr addrspace(3) @lds, i32 %i
  store volatile i32 1, ptr addrspace(3) %q
  %a = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %s = getelementptr i8, ptr addrspace(4) %a, i64 120
  %v = load i32, ptr addrspace(4) %s
  store i32 %v, ptr addrspace(1) %p
  ret void
}
