; REQUIRES: llc
; RUN: gcn-opt -mcpu=gfx1100 %s -filetype=asm -o - | FileCheck %s
; RUN: llc -mcpu=gfx1100 -stop-before=si-peephole-sdwa %s -o - | gcn-opt -mcpu=gfx1100 | llc -mcpu=gfx1100 -x mir -start-after=si-shrink-instructions -o - | FileCheck %s
; RUN: llc -mcpu=gfx1100 -simplify-mir -stop-before=si-peephole-sdwa %s -o - | gcn-opt -mcpu=gfx1100 \
; RUN:   | llc -mcpu=gfx1100 -x mir -start-after=si-shrink-instructions -o - | FileCheck %s
; On gfx1100, gfx1102 and gfx11-generic in wave32, llc pads the user SGPRs, and MIR does not record it. The work-group id
; arrives in the register after them, so a count of 2 leaves s15 unset.
; CHECK: s15
; CHECK: .amdhsa_user_sgpr_count 15
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p) #0 {
  %w = call i32 @llvm.amdgcn.workgroup.id.x()
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %w
  store i32 %w, ptr addrspace(1) %q
  ret void
}
attributes #0 = { "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" "amdgpu-no-cluster-id-y" "amdgpu-no-cluster-id-z" }
