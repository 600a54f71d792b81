; The compares feed a sample, so llc later runs them for helper lanes too. The ballot must still
; clear the bits of those lanes, once EXEC is exact again.
; REQUIRES: llc
; RUN: llc -mcpu=gfx900 -stop-before=si-peephole-sdwa %s -o - | %gcn-opt-checked -mcpu=gfx900 \
; RUN:   | llc -mcpu=gfx900 -x mir -verify-machineinstrs -start-after=si-shrink-instructions | FileCheck %s

; CHECK-LABEL: ballot_beside_sample:
; CHECK:       s_wqm_b64 exec, exec
; CHECK:       s_and_b64 exec, exec,
; CHECK:       {{v_cmp_ne_u32|s_and_b64 s\[[0-9:]+\], exec,}}
; CHECK:       global_store_dwordx2

target triple = "amdgcn-amd-amdpal"

define amdgpu_ps <4 x float> @ballot_beside_sample(<8 x i32> inreg %image, <4 x i32> inreg %sampler,
                                                   ptr addrspace(1) inreg %out, float %x, float %y) {
  %x_fits = fcmp olt float %x, 1.0
  %y_fits = fcmp olt float %y, 1.0
  %fits = and i1 %x_fits, %y_fits
  %u = select i1 %fits, float %x, float %y
  %texel = call <4 x float> @llvm.amdgcn.image.sample.2d.v4f32.f32(i32 15, float %u, float %y,
      <8 x i32> %image, <4 x i32> %sampler, i1 false, i32 0, i32 0)
  store volatile <4 x float> %texel, ptr addrspace(1) %out
  %votes = call i64 @llvm.amdgcn.ballot.i64(i1 %fits)
  store volatile i64 %votes, ptr addrspace(1) %out
  ret <4 x float> %texel
}
