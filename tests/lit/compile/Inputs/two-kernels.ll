; On gfx90a our passes shorten both: each address becomes one V_MAD_I64_I32.
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @first(ptr addrspace(1) %data, ptr addrspace(1) %flag) {
  %index = load volatile i32, ptr addrspace(1) %data
  %at = getelementptr i32, ptr addrspace(1) %data, i32 %index
  store i32 3, ptr addrspace(1) %at
  fence syncscope("agent") seq_cst
  store volatile i32 1, ptr addrspace(1) %flag
  fence syncscope("workgroup") seq_cst
  store volatile i32 2, ptr addrspace(1) %flag
  ret void
}

define amdgpu_kernel void @second(ptr addrspace(1) %data) {
  %index = load volatile i32, ptr addrspace(1) %data
  %at = getelementptr i64, ptr addrspace(1) %data, i32 %index
  store i64 1234, ptr addrspace(1) %at
  ret void
}
