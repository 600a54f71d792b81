; A whole compile with gcn-opt in the middle. The kernel turns RGBA pixels to grey and keeps alpha.
;
;     llc -mcpu=gfx900 -stop-before=si-peephole-sdwa examples/luma.ll -o - | gcn-opt -mcpu=gfx900 |
;       llc -mcpu=gfx900 -x mir -start-after=si-shrink-instructions -o luma.s

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @luma(ptr addrspace(1) %pixels) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %address = getelementptr i32, ptr addrspace(1) %pixels, i32 %id
  %pixel = load i32, ptr addrspace(1) %address

  %red = and i32 %pixel, 255
  %from.green = lshr i32 %pixel, 8
  %green = and i32 %from.green, 255
  %from.blue = lshr i32 %pixel, 16
  %blue = and i32 %from.blue, 255
  %alpha = and i32 %pixel, u0xff000000

  ; (77 red + 150 green + 29 blue) / 256
  %red.part = mul i32 %red, 77
  %green.part = mul i32 %green, 150
  %blue.part = mul i32 %blue, 29
  %two.parts = add i32 %red.part, %green.part
  %sum = add i32 %two.parts, %blue.part
  %luma = lshr i32 %sum, 8

  %grey = mul i32 %luma, u0x010101
  %result = or i32 %grey, %alpha
  store i32 %result, ptr addrspace(1) %address
  ret void
}
