; REQUIRES: llc-19, llc
; RUN: GCNOPT_LLC=llc-19 gcn-opt -mcpu=gfx1100 %s -filetype=asm -o - 2>&1 | FileCheck %s --implicit-check-not=note:
; RUN: GCNOPT_LLC=llc-19 gcn-opt -mcpu=gfx1100 %s -filetype=obj -o %t.o 2>&1 | count 0
; RUN: llvm-objdump -s -j .rodata %t.o | FileCheck %s --check-prefix=OBJECT
; RUN: llc-19 -mcpu=gfx1100 -stop-before=si-peephole-sdwa %s -o - | %exits 1 gcn-opt -o /dev/null \
; RUN:   | grep "error: 'k' has 15 user SGPRs, but its MIR can record only 2"
; RUN: GCNOPT_LLC=llc-19 gcn-opt -mcpu=gfx950 %root/examples/luma.ll -mtriple=amdgcn -filetype=asm -o %t.s 2>&1 \
; RUN:   | grep "keeps llc's code: this llc does not know the GPU"
; llc 19 cannot read back a poison pointer, and its MIR cannot hold the padding of user SGPRs. The kernel still gets our
; code, with llc's own count.
; CHECK: .amdhsa_user_sgpr_count 15
; The count is bits 1 to 5 of the second word here.
; OBJECT: 0030 {{[0-9a-f]+}} 9e10
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(ptr addrspace(1) %p) #0 {
  %w = call i32 @llvm.amdgcn.workgroup.id.x()
  %x = load volatile i32, ptr addrspace(1) %p
  %y = load volatile i32, ptr addrspace(3) poison
  %r = sub i32 %x, %y
  %q = getelementptr i32, ptr addrspace(1) %p, i32 %w
  store i32 %r, ptr addrspace(1) %q
  ret void
}
attributes #0 = { "amdgpu-no-dispatch-id" "amdgpu-no-dispatch-ptr" "amdgpu-no-implicitarg-ptr" "amdgpu-no-lds-kernel-id" "amdgpu-no-queue-ptr" "amdgpu-no-workgroup-id-y" "amdgpu-no-workgroup-id-z" }
