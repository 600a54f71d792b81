; An operation of each rate.
target triple = "amdgcn-amd-amdhsa"
define i64 @rates(float %a, float %b, double %c, double %d, i64 %i, i64 %j, i32 %k) {
  %quotient = fdiv float %a, %b
  %half = fptrunc float %quotient to half
  %again = fpext half %half to float
  %wide = fpext float %again to double
  %sum = fadd double %wide, %c
  %ratio = fdiv double %sum, %d
  %whole = fptosi double %ratio to i64
  %product = mul i64 %whole, %i
  %shifted = shl i64 %product, %j
  %less = icmp ult i64 %shifted, %i
  %result = select i1 %less, i64 %shifted, i64 %j
  ret i64 %result
}
