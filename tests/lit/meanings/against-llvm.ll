; The meanings of operations against LLVM's constant folder. Each function is an operation written in
; IR; meanings-as-ir calls it on edge constants, and expects what our own meaning gives.

; REQUIRES: opt
; RUN: meanings-as-ir <%s >%t.ll
; RUN: opt -mtriple=amdgcn-- -S -passes='cgscc(inline),instcombine<no-verify-fixpoint>' %t.ll | FileCheck %t.ll

; A float's bits, with every NaN made the default one.
define i16 @bits.half(half %a) {
  %nan = fcmp uno half %a, 0.0
  %bits = bitcast half %a to i16
  %r = select i1 %nan, i16 u0x7e00, i16 %bits
  ret i16 %r
}
define i32 @bits.float(float %a) {
  %nan = fcmp uno float %a, 0.0
  %bits = bitcast float %a to i32
  %r = select i1 %nan, i32 u0x7fc00000, i32 %bits
  ret i32 %r
}
define i64 @bits.double(double %a) {
  %nan = fcmp uno double %a, 0.0
  %bits = bitcast double %a to i64
  %r = select i1 %nan, i64 u0x7ff8000000000000, i64 %bits
  ret i64 %r
}

; Sums, carries and saturation
define i32 @V_ADD_U32(i32 %a, i32 %b) {
  %r = add i32 %a, %b
  ret i32 %r
}
define i16 @V_SUB_U16(i16 %a, i16 %b) {
  %r = sub i16 %a, %b
  ret i16 %r
}
define i64 @S_SUB_U64(i64 %a, i64 %b) {
  %r = sub i64 %a, %b
  ret i64 %r
}
define <2 x i16> @V_PK_ADD_U16(<2 x i16> %a, <2 x i16> %b) {
  %r = add <2 x i16> %a, %b
  ret <2 x i16> %r
}
define i32 @V_ADD_U32.clamp(i32 %a, i32 %b) {
  %r = call i32 @llvm.uadd.sat(i32 %a, i32 %b)
  ret i32 %r
}
define i32 @V_SUB_U32.clamp(i32 %a, i32 %b) {
  %r = call i32 @llvm.usub.sat(i32 %a, i32 %b)
  ret i32 %r
}
define i32 @V_ADD_I32.clamp(i32 %a, i32 %b) {
  %r = call i32 @llvm.sadd.sat(i32 %a, i32 %b)
  ret i32 %r
}
define i16 @V_SUB_I16.clamp(i16 %a, i16 %b) {
  %r = call i16 @llvm.ssub.sat(i16 %a, i16 %b)
  ret i16 %r
}
define <2 x i16> @V_PK_SUB_U16.clamp(<2 x i16> %a, <2 x i16> %b) {
  %r = call <2 x i16> @llvm.usub.sat(<2 x i16> %a, <2 x i16> %b)
  ret <2 x i16> %r
}
define i1 @V_ADD_CO_U32.flag(i32 %a, i32 %b) {
  %both = call {i32, i1} @llvm.uadd.with.overflow(i32 %a, i32 %b)
  %r = extractvalue {i32, i1} %both, 1
  ret i1 %r
}
define i1 @V_SUB_CO_U32.flag(i32 %a, i32 %b) {
  %both = call {i32, i1} @llvm.usub.with.overflow(i32 %a, i32 %b)
  %r = extractvalue {i32, i1} %both, 1
  ret i1 %r
}
define i1 @S_ADD_I32.flag(i32 %a, i32 %b) {
  %both = call {i32, i1} @llvm.sadd.with.overflow(i32 %a, i32 %b)
  %r = extractvalue {i32, i1} %both, 1
  ret i1 %r
}
define i1 @S_SUB_I32.flag(i32 %a, i32 %b) {
  %both = call {i32, i1} @llvm.ssub.with.overflow(i32 %a, i32 %b)
  %r = extractvalue {i32, i1} %both, 1
  ret i1 %r
}
define i32 @S_ABS_I32(i32 %a) {
  %r = call i32 @llvm.abs(i32 %a, i1 false)
  ret i32 %r
}

; Products
define i32 @V_MUL_LO_U32(i32 %a, i32 %b) {
  %r = mul i32 %a, %b
  ret i32 %r
}
define i64 @S_MUL_U64(i64 %a, i64 %b) {
  %r = mul i64 %a, %b
  ret i64 %r
}
define <2 x i16> @V_PK_MUL_LO_U16(<2 x i16> %a, <2 x i16> %b) {
  %r = mul <2 x i16> %a, %b
  ret <2 x i16> %r
}
define i32 @V_MUL_HI_U32(i32 %a, i32 %b) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %product = mul i64 %x, %y
  %high = lshr i64 %product, 32
  %r = trunc i64 %high to i32
  ret i32 %r
}
define i64 @V_MAD_U64_U32(i32 %a, i32 %b, i64 %c) {
  %x = zext i32 %a to i64
  %y = zext i32 %b to i64
  %product = mul i64 %x, %y
  %r = add i64 %product, %c
  ret i64 %r
}
define i32 @V_MUL_U32_U24(i32 %a, i32 %b) {
  %a24 = trunc i32 %a to i24
  %b24 = trunc i32 %b to i24
  %x = zext i24 %a24 to i32
  %y = zext i24 %b24 to i32
  %r = mul i32 %x, %y
  ret i32 %r
}
define i32 @V_MUL_HI_I32(i32 %a, i32 %b) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %product = mul i64 %x, %y
  %high = lshr i64 %product, 32
  %r = trunc i64 %high to i32
  ret i32 %r
}
define i64 @V_MAD_I64_I32(i32 %a, i32 %b, i64 %c) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %product = mul i64 %x, %y
  %r = add i64 %product, %c
  ret i64 %r
}
define i32 @V_MUL_I32_I24(i32 %a, i32 %b) {
  %a24 = trunc i32 %a to i24
  %b24 = trunc i32 %b to i24
  %x = sext i24 %a24 to i32
  %y = sext i24 %b24 to i32
  %r = mul i32 %x, %y
  ret i32 %r
}

; Extremes
define i32 @V_MIN_U32(i32 %a, i32 %b) {
  %r = call i32 @llvm.umin(i32 %a, i32 %b)
  ret i32 %r
}
define i32 @S_MAX_I32(i32 %a, i32 %b) {
  %r = call i32 @llvm.smax(i32 %a, i32 %b)
  ret i32 %r
}
define i16 @V_MIN_I16(i16 %a, i16 %b) {
  %r = call i16 @llvm.smin(i16 %a, i16 %b)
  ret i16 %r
}
define <2 x i16> @V_PK_MAX_U16(<2 x i16> %a, <2 x i16> %b) {
  %r = call <2 x i16> @llvm.umax(<2 x i16> %a, <2 x i16> %b)
  ret <2 x i16> %r
}
define float @V_MIN_F32(float %a, float %b) {
  %r = call float @llvm.minimumnum(float %a, float %b)
  ret float %r
}
define half @V_MAX_F16(half %a, half %b) {
  %r = call half @llvm.maximumnum(half %a, half %b)
  ret half %r
}
define double @V_MINIMUM_F64(double %a, double %b) {
  %r = call double @llvm.minimum(double %a, double %b)
  ret double %r
}
define float @V_MAXIMUM_F32(float %a, float %b) {
  %r = call float @llvm.maximum(float %a, float %b)
  ret float %r
}

; Shifts, fields and bits
define i32 @V_LSHLREV_B32(i32 %a, i32 %b) {
  %count = and i32 %a, 31
  %r = shl i32 %b, %count
  ret i32 %r
}
define i16 @V_LSHRREV_B16(i16 %a, i16 %b) {
  %count = and i16 %a, 15
  %r = lshr i16 %b, %count
  ret i16 %r
}
define i32 @V_ASHRREV_I32(i32 %a, i32 %b) {
  %count = and i32 %a, 31
  %r = ashr i32 %b, %count
  ret i32 %r
}
define i64 @S_ASHR_I64(i64 %a, i32 %b) {
  %wide = zext i32 %b to i64
  %count = and i64 %wide, 63
  %r = ashr i64 %a, %count
  ret i64 %r
}
define i32 @V_ALIGNBIT_B32(i32 %a, i32 %b, i16 %c) {
  %count = zext i16 %c to i32
  %r = call i32 @llvm.fshr(i32 %a, i32 %b, i32 %count)
  ret i32 %r
}
define i32 @V_BFE_U32(i32 %a, i32 %b, i32 %c) {
  %offset = and i32 %b, 31
  %width = and i32 %c, 31
  %r = call i32 @llvm.amdgcn.ubfe(i32 %a, i32 %offset, i32 %width)
  ret i32 %r
}
define i32 @V_BFE_I32(i32 %a, i32 %b, i32 %c) {
  %offset = and i32 %b, 31
  %width = and i32 %c, 31
  %r = call i32 @llvm.amdgcn.sbfe(i32 %a, i32 %offset, i32 %width)
  ret i32 %r
}
define i32 @V_PERM_B32(i32 %a, i32 %b, i32 %c) {
  %r = call i32 @llvm.amdgcn.perm(i32 %a, i32 %b, i32 %c)
  ret i32 %r
}
define i32 @V_BFREV_B32(i32 %a) {
  %r = call i32 @llvm.bitreverse(i32 %a)
  ret i32 %r
}
define i64 @S_BREV_B64(i64 %a) {
  %r = call i64 @llvm.bitreverse(i64 %a)
  ret i64 %r
}
define i32 @S_BCNT1_I32_B32(i32 %a) {
  %r = call i32 @llvm.ctpop(i32 %a)
  ret i32 %r
}

; Compares
define i1 @V_CMP_EQ_U32(i32 %a, i32 %b) {
  %r = icmp eq i32 %a, %b
  ret i1 %r
}
define i1 @V_CMP_NE_I16(i16 %a, i16 %b) {
  %r = icmp ne i16 %a, %b
  ret i1 %r
}
define i1 @V_CMP_LT_I32(i32 %a, i32 %b) {
  %r = icmp slt i32 %a, %b
  ret i1 %r
}
define i1 @V_CMP_LE_U16(i16 %a, i16 %b) {
  %r = icmp ule i16 %a, %b
  ret i1 %r
}
define i1 @V_CMP_GT_U64(i64 %a, i64 %b) {
  %r = icmp ugt i64 %a, %b
  ret i1 %r
}
define i1 @V_CMP_GE_I64(i64 %a, i64 %b) {
  %r = icmp sge i64 %a, %b
  ret i1 %r
}
define i1 @V_CMP_EQ_F16(half %a, half %b) {
  %r = fcmp oeq half %a, %b
  ret i1 %r
}
define i1 @V_CMP_LG_F32(float %a, float %b) {
  %r = fcmp one float %a, %b
  ret i1 %r
}
define i1 @V_CMP_LT_F64(double %a, double %b) {
  %r = fcmp olt double %a, %b
  ret i1 %r
}
define i1 @V_CMP_LE_F16(half %a, half %b) {
  %r = fcmp ole half %a, %b
  ret i1 %r
}
define i1 @V_CMP_GT_F32(float %a, float %b) {
  %r = fcmp ogt float %a, %b
  ret i1 %r
}
define i1 @V_CMP_GE_F64(double %a, double %b) {
  %r = fcmp oge double %a, %b
  ret i1 %r
}
define i1 @V_CMP_O_F16(half %a, half %b) {
  %r = fcmp ord half %a, %b
  ret i1 %r
}
define i1 @V_CMP_U_F32(float %a, float %b) {
  %r = fcmp uno float %a, %b
  ret i1 %r
}
define i1 @V_CMP_NEQ_F64(double %a, double %b) {
  %r = fcmp une double %a, %b
  ret i1 %r
}
define i1 @V_CMP_NLG_F16(half %a, half %b) {
  %r = fcmp ueq half %a, %b
  ret i1 %r
}
define i1 @V_CMP_NLT_F32(float %a, float %b) {
  %r = fcmp uge float %a, %b
  ret i1 %r
}
define i1 @V_CMP_NLE_F64(double %a, double %b) {
  %r = fcmp ugt double %a, %b
  ret i1 %r
}
define i1 @V_CMP_NGT_F16(half %a, half %b) {
  %r = fcmp ule half %a, %b
  ret i1 %r
}
define i1 @V_CMP_NGE_F32(float %a, float %b) {
  %r = fcmp ult float %a, %b
  ret i1 %r
}
define i1 @V_CMP_CLASS_F32(float %a, i32 %b) {
  %r = call i1 @llvm.amdgcn.class(float %a, i32 %b)
  ret i1 %r
}

; Float arithmetic
define half @V_ADD_F16(half %a, half %b) {
  %r = fadd half %a, %b
  ret half %r
}
define half @V_MUL_F16(half %a, half %b) {
  %r = fmul half %a, %b
  ret half %r
}
define half @V_FMA_F16(half %a, half %b, half %c) {
  %r = call half @llvm.fma(half %a, half %b, half %c)
  ret half %r
}
define half @V_LDEXP_F16(half %a, i16 %b) {
  %r = call half @llvm.ldexp(half %a, i16 %b)
  ret half %r
}
define float @V_ADD_F32(float %a, float %b) {
  %r = fadd float %a, %b
  ret float %r
}
define float @V_MUL_F32(float %a, float %b) {
  %r = fmul float %a, %b
  ret float %r
}
define float @V_FMA_F32(float %a, float %b, float %c) {
  %r = call float @llvm.fma(float %a, float %b, float %c)
  ret float %r
}
define float @V_LDEXP_F32(float %a, i32 %b) {
  %r = call float @llvm.ldexp(float %a, i32 %b)
  ret float %r
}
define double @V_ADD_F64(double %a, double %b) {
  %r = fadd double %a, %b
  ret double %r
}
define double @V_MUL_F64(double %a, double %b) {
  %r = fmul double %a, %b
  ret double %r
}
define double @V_FMA_F64(double %a, double %b, double %c) {
  %r = call double @llvm.fma(double %a, double %b, double %c)
  ret double %r
}
define double @V_LDEXP_F64(double %a, i32 %b) {
  %r = call double @llvm.ldexp(double %a, i32 %b)
  ret double %r
}
define float @V_SUB_F32(float %a, float %b) {
  %r = fsub float %a, %b
  ret float %r
}
define float @V_MUL_LEGACY_F32(float %a, float %b) {
  %r = call float @llvm.amdgcn.fmul.legacy(float %a, float %b)
  ret float %r
}
define float @V_FMA_LEGACY_F32(float %a, float %b, float %c) {
  %r = call float @llvm.amdgcn.fma.legacy(float %a, float %b, float %c)
  ret float %r
}
define float @V_FLOOR_F32(float %a) {
  %r = call float @llvm.floor(float %a)
  ret float %r
}
define double @V_CEIL_F64(double %a) {
  %r = call double @llvm.ceil(double %a)
  ret double %r
}
define half @V_TRUNC_F16(half %a) {
  %r = call half @llvm.trunc(half %a)
  ret half %r
}
define float @V_RNDNE_F32(float %a) {
  %r = call float @llvm.roundeven(float %a)
  ret float %r
}
define float @V_FRACT_F32(float %a) {
  %r = call float @llvm.amdgcn.fract(float %a)
  ret float %r
}
define double @V_FREXP_MANT_F64(double %a) {
  %r = call double @llvm.amdgcn.frexp.mant(double %a)
  ret double %r
}
define i32 @V_FREXP_EXP_I32_F32(float %a) {
  %r = call i32 @llvm.amdgcn.frexp.exp(float %a)
  ret i32 %r
}

; Conversions
define half @V_CVT_F16_F32(float %a) {
  %r = fptrunc float %a to half
  ret half %r
}
define float @V_CVT_F32_F64(double %a) {
  %r = fptrunc double %a to float
  ret float %r
}
define float @V_CVT_F32_F16(half %a) {
  %r = fpext half %a to float
  ret float %r
}
define float @V_CVT_F32_I32(i32 %a) {
  %r = sitofp i32 %a to float
  ret float %r
}
define float @V_CVT_F32_U32(i32 %a) {
  %r = uitofp i32 %a to float
  ret float %r
}
define half @V_CVT_F16_U16(i16 %a) {
  %r = uitofp i16 %a to half
  ret half %r
}
define double @V_CVT_F64_I32(i32 %a) {
  %r = sitofp i32 %a to double
  ret double %r
}
define i32 @V_CVT_I32_F32(float %a) {
  %r = call i32 @llvm.fptosi.sat(float %a)
  ret i32 %r
}
define i32 @V_CVT_U32_F64(double %a) {
  %r = call i32 @llvm.fptoui.sat(double %a)
  ret i32 %r
}
define i16 @V_CVT_I16_F16(half %a) {
  %r = call i16 @llvm.fptosi.sat(half %a)
  ret i16 %r
}
define <2 x half> @V_CVT_PKRTZ_F16_F32(float %a, float %b) {
  %pair = call <2 x half> @llvm.amdgcn.cvt.pkrtz(float %a, float %b)
  %nan = fcmp uno <2 x half> %pair, zeroinitializer
  %r = select <2 x i1> %nan, <2 x half> splat (half 0xH7E00), <2 x half> %pair
  ret <2 x half> %r
}
