; REQUIRES: llc
; RUN: gcn-opt -mcpu=gfx900 %s -filetype=asm -o - | FileCheck %s
; RUN: llc -mcpu=gfx900 -stop-before=si-peephole-sdwa %s -o - | gcn-opt -mcpu=gfx900 \
; RUN:   | llc -mcpu=gfx900 -x mir -start-after=si-shrink-instructions -o - | FileCheck %s
; A resumed llc lays the frame out again, though offsets from a shared base register are already fixed. Unmended, %b
; moves to 0x1140 and is stored at 0x1144.
; CHECK: v_mov_b32_e32 [[BASE:v[0-9]+]], 0x1140
; CHECK: buffer_store_dword {{v[0-9]+}}, [[BASE]], {{.*}} offset:16
; CHECK: v_mov_b32_e32 [[B:v[0-9]+]], 0x1150
; CHECK: b is at [[B]]
target triple = "amdgcn-amd-amdhsa"
define amdgpu_kernel void @k(i32 %i) {
  %pad = alloca [1100 x i32], align 4, addrspace(5)
  %a = alloca i32, align 4, addrspace(5)
  %b = alloca i32, align 16, addrspace(5)
  store volatile i32 0, ptr addrspace(5) %pad
  store volatile i32 1, ptr addrspace(5) %a
  store volatile i32 2, ptr addrspace(5) %b
  call void asm sideeffect "; a is at $0, b is at $1", "v,v"(ptr addrspace(5) %a, ptr addrspace(5) %b)
  ret void
}
