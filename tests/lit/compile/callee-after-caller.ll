; REQUIRES: llc
; RUN: gcn-opt -mcpu=gfx900 %s -filetype=asm -o - | FileCheck %s
; RUN: llc -mcpu=gfx900 -stop-before=si-peephole-sdwa %s -o - | gcn-opt -mcpu=gfx900 | llc -mcpu=gfx900 -x mir -start-after=si-shrink-instructions -o - | FileCheck %s
; RUN: llc -mcpu=gfx900 -stop-after=si-optimize-exec-masking %s -o - | %exits 1 gcn-opt \
; RUN:   | grep "error: 'helper' will overwrite registers that its callers keep values in"
; llc compiles callees first, but a resumed llc goes in the module's order. The kernel then keeps values in v40 and v41
; across the call, and the internal callee overwrites them without saving them.
; CHECK: {{^}}helper:
; CHECK: {{^}}kernel:
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %p) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %at = getelementptr i32, ptr addrspace(1) %p, i32 %id
  %kept = load volatile i32, ptr addrspace(1) %at
  %r = call fastcc i32 @helper(ptr addrspace(1) %at)
  %sum = add i32 %r, %kept
  store i32 %sum, ptr addrspace(1) %at
  ret void
}

define internal fastcc i32 @helper(ptr addrspace(1) %p) noinline norecurse nounwind {
  %a = load volatile <32 x i32>, ptr addrspace(1) %p
  %b = load volatile <32 x i32>, ptr addrspace(1) %p
  store volatile <32 x i32> %a, ptr addrspace(1) %p
  store volatile <32 x i32> %b, ptr addrspace(1) %p
  %r = extractelement <32 x i32> %a, i32 3
  ret i32 %r
}
