; REQUIRES: llc
; RUN: opt -passes=globaldce %s -o %t.bc && gcn-opt -mcpu=gfx942 %t.bc -filetype=asm -o - | FileCheck %s
; RUN: llc -mcpu=gfx942 -stop-before=si-peephole-sdwa %t.bc -o - | gcn-opt -mcpu=gfx942 \
; RUN:   | llc -mcpu=gfx942 -x mir -start-after=si-shrink-instructions -o - | FileCheck %s
; Mending is needed once, and a pass that is asked for by name mends nothing.
; RUN: llc -mcpu=gfx942 -stop-before=si-peephole-sdwa %t.bc -o %t.mir
; RUN: gcn-opt %t.mir | gcn-opt | grep 'define.*scope-numbers' | count 1
; RUN: gcn-opt %t.mir -run-pass=si-fold-operands | not grep scope-numbers
; RUN: GCNOPT_LLC=llc gcn-opt -mcpu=gfx942 %t.mir -start-before=si-peephole-sdwa | FileCheck %s
; RUN: sed '/fence syncscope("workgroup")/s/seq_cst/acquire/' %t.mir | %exits 1 gcn-opt -o /dev/null \
; RUN:   | grep 'error: the IR does not show which scope this fence has'
; ATOMIC_FENCE holds a scope's number, and numbers follow the order in which a context first met the names. Bitcode
; keeps the old order and the MIR's own module does not, so after a resume "agent" and "workgroup" change places.
; CHECK: global_store_dword
; CHECK: buffer_wbl2 sc1
; CHECK: global_store_dword
; CHECK-NOT: buffer_wbl2
target triple = "amdgcn-amd-amdhsa"

define internal void @unused() {
  fence syncscope("workgroup") seq_cst
  ret void
}

define amdgpu_kernel void @publish(ptr addrspace(1) %data, ptr addrspace(1) %flag) {
  store i32 42, ptr addrspace(1) %data
  fence syncscope("agent") seq_cst
  store volatile i32 1, ptr addrspace(1) %flag
  fence syncscope("workgroup") seq_cst
  ret void
}
