; The tutorial's kernel. It keeps how far each pixel is from that of another image.

target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @difference(ptr addrspace(1) %image, ptr addrspace(1) %other) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %here = getelementptr i32, ptr addrspace(1) %image, i32 %id
  %there = getelementptr i32, ptr addrspace(1) %other, i32 %id
  %a = load i32, ptr addrspace(1) %here
  %b = load i32, ptr addrspace(1) %there

  %high = call i32 @llvm.umax.i32(i32 %a, i32 %b)
  %low = call i32 @llvm.umin.i32(i32 %a, i32 %b)
  %distance = sub i32 %high, %low
  store i32 %distance, ptr addrspace(1) %here
  ret void
}
