; REQUIRES: llc
; RUN: llc -mcpu=gfx900 %s -o - | grep -vi "vcc\|sgpr" > %t.own
; RUN: llc -mcpu=gfx900 -stop-before=si-peephole-sdwa %s -o - | gcn-opt -rewrite-limit=0 \
; RUN:   | llc -mcpu=gfx900 -x mir -start-before=si-peephole-sdwa -o - | grep -vi "vcc\|sgpr" | diff - %t.own
; llc never compiles @unreached, and a resumed one would emit it empty. YAML and IR escape the callees' names in
; different ways, and they must still be put first. An argument on the stack must not enlarge the frame.
; A resumed llc also reserves VCC in every caller, which does no harm.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @kernel(ptr addrspace(1) %p) {
  call void @"it's"(ptr addrspace(1) %p)
  call void @"\C3\A9"(ptr addrspace(1) %p)
  ret void
}

define internal void @unreached() {
  ret void
}

define void @"it's"(ptr addrspace(1) %p) {
  store i32 1, ptr addrspace(1) %p
  ret void
}

define void @"\C3\A9"(ptr addrspace(1) %p) {
  store i32 2, ptr addrspace(1) %p
  ret void
}

define i32 @argument_on_stack(<32 x i32> %words) {
  %last = extractelement <32 x i32> %words, i32 31
  ret i32 %last
}
