; REQUIRES: llc
; RUN: llc -mcpu=gfx900 -stop-after=finalize-isel %s -o - | %gcn-opt-checked -mcpu=gfx900 \
; RUN:   | llc -mcpu=gfx900 -x mir -start-after=finalize-isel -o - | FileCheck %s
; llc takes only a plain compare to depend on EXEC. If a ballot becomes the direct result of a carry or a class test,
; llc sinks it below the branch, and the ballot loses the lanes that skip it.
; CHECK-LABEL: {{^}}carry2:
; CHECK: {{v_add_co_u32|v_cmp_[lg]t_u32}}
; CHECK: s_and_saveexec
; CHECK-LABEL: {{^}}class:
; CHECK: v_cmp_class
; CHECK: s_and_saveexec
target triple = "amdgcn-amd-amdhsa"
define void @carry2(i32 %a, i32 %b, i32 %t, ptr addrspace(1) %p) {
entry:
  %s = add i32 %a, %b
  %m = call i64 @llvm.amdgcn.icmp.i64.i32(i32 %s, i32 %b, i32 36)
  %d = icmp eq i32 %t, 0
  br i1 %d, label %then, label %end
then:
  store i64 %m, ptr addrspace(1) %p
  br label %end
end:
  ret void
}
define void @class(float %a, i32 %t, ptr addrspace(1) %p) {
entry:
  %c = call i1 @llvm.is.fpclass.f32(float %a, i32 144)
  %m = call i64 @llvm.amdgcn.ballot.i64(i1 %c)
  %d = icmp eq i32 %t, 0
  br i1 %d, label %then, label %end
then:
  store i64 %m, ptr addrspace(1) %p
  br label %end
end:
  ret void
}
