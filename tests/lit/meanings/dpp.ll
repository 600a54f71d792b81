; llc folds DPP moves into their users. That computes the same, and a change of lane or mask does not.
; RUN: llc -mcpu=gfx900 -stop-before=gcn-dpp-combine %s -o %t.before.mir
; RUN: llc -mcpu=gfx900 -stop-after=gcn-dpp-combine %s -o %t.after.mir
; RUN: FileCheck --check-prefixes=FOLDED %s <%t.after.mir
; RUN: gcn-opt -mcpu=gfx900 -equiv=%t.after.mir %t.before.mir 2>&1 | FileCheck --check-prefix=SAME %s
; RUN: sed 's/273, 3, 15/274, 3, 15/' %t.after.mir >%t.lane.mir
; RUN: not gcn-opt -mcpu=gfx900 -equiv=%t.lane.mir %t.before.mir 2>&1 | FileCheck --check-prefix=DIFFERENT %s
; RUN: sed 's/273, 3, 15/273, 7, 15/' %t.after.mir >%t.mask.mir
; RUN: not gcn-opt -mcpu=gfx900 -equiv=%t.mask.mir %t.before.mir 2>&1 | FileCheck --check-prefix=DIFFERENT %s

; RUN: llc -mcpu=gfx1100 -stop-before=gcn-dpp-combine %s -o %t.before.mir
; RUN: llc -mcpu=gfx1100 -stop-after=gcn-dpp-combine %s -o %t.after.mir
; RUN: FileCheck --check-prefixes=FOLDED,E64 %s <%t.after.mir
; RUN: gcn-opt -mcpu=gfx1100 -equiv=%t.after.mir %t.before.mir 2>&1 | FileCheck --check-prefix=SAME %s

; FOLDED: V_ADD_U32_dpp
; FOLDED: V_AND_B32_dpp
; E64: V_CMP_LT_U32_e64_dpp
; E64: V_XOR3_B32_e64_dpp
; SAME: 1 same, 0 different, 0 not judged
; DIFFERENT: 0 same, 1 different

target triple = "amdgcn-amd-amdhsa"

define i32 @scan(i32 %x, i32 %y, i32 %z) {
  %left = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %x, i32 273, i32 15, i32 15, i1 true)
  %sum = add i32 %left, %y
  %some = call i32 @llvm.amdgcn.update.dpp.i32(i32 -1, i32 %sum, i32 273, i32 3, i32 15, i1 false)
  %both = and i32 %some, %y
  %quad = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %both, i32 177, i32 15, i32 15, i1 true)
  %less = icmp ult i32 %quad, %z
  %chosen = select i1 %less, i32 %y, i32 %both
  %mirror = call i32 @llvm.amdgcn.update.dpp.i32(i32 0, i32 %chosen, i32 320, i32 15, i32 15, i1 true)
  %one = xor i32 %mirror, %y
  %two = xor i32 %one, %z
  ret i32 %two
}
