; out[i] = table[indices[i]]. On gfx90a, gcn-opt makes the address in the table with one instruction.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @gather(ptr addrspace(1) %table, ptr addrspace(1) %indices, ptr addrspace(1) %out) {
  %i = call i32 @llvm.amdgcn.workitem.id.x()
  %index.at = getelementptr i32, ptr addrspace(1) %indices, i32 %i
  %index = load i32, ptr addrspace(1) %index.at
  %value.at = getelementptr float, ptr addrspace(1) %table, i32 %index
  %value = load float, ptr addrspace(1) %value.at
  %out.at = getelementptr float, ptr addrspace(1) %out, i32 %i
  store float %value, ptr addrspace(1) %out.at
  ret void
}
