; REQUIRES: llc-19
; RUN: GCNOPT_LLC=llc-19 gcn-opt -mcpu=gfx942 %s -filetype=asm -o - | FileCheck %s
; RUN: llc-19 -mcpu=gfx942 -stop-before=si-peephole-sdwa %s -o - | %exits 1 gcn-opt -o /dev/null \
; RUN:   | grep "error: 'k' has 5 user SGPRs, but its MIR can record only 2"
; Before LLVM 22, MIR does not record preloaded kernel arguments. The code still reads them from s2 to s4.
; CHECK: .amdhsa_user_sgpr_kernarg_preload_length 3
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) inreg %o, i32 inreg %x) #0 {
  %i = call i32 @llvm.amdgcn.workgroup.id.x()
  %p = getelementptr i32, ptr addrspace(1) %o, i32 %i
  store i32 %x, ptr addrspace(1) %p
  ret void
}
attributes #0 = { "amdgpu-no-dispatch-ptr" "amdgpu-no-queue-ptr" "amdgpu-no-dispatch-id" "amdgpu-no-implicitarg-ptr" }
