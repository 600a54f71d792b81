/* Ordinary GPU code of several kinds, for the release build to profile itself on. kernels.mir is
 * made from it, in this folder:
 *
 *   clang-22 -target amdgcn-amd-amdhsa -mcpu=fiji -nogpulib -O2 -fno-ident -emit-llvm -S \
 *     kernels.cl -o - | llc-22 -stop-before=si-peephole-sdwa -o kernels.mir */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL EXTENSION cl_khr_fp16 : enable

__attribute__((noinline)) float logarithm(float x)
{
    if (!(x > 0.0f))
        return x == 0.0f ? -INFINITY : NAN;
    int bits = as_int(x < 0x1p-126f ? x * 0x1p24f : x);
    float m = as_float((bits & 0x7fffff) | 0x3f800000), s = (m - 1.0f) / (m + 1.0f), z = s * s;
    return (float)((bits >> 23) - 127) * 0.693147f + s * (2.0f + z * (0.666667f + z * 0.4f));
}

float4 soften(float4 x, float4 limit)
{
    float4 y = x < limit ? x * x * 0.5f : limit * (x - 0.5f * limit);
    return (float4)(logarithm(y.x), logarithm(y.y), y.z / limit.z, y.w);
}

double2 newton(double2 a, int steps)
{
    double2 x = a * 0.5;
    for (int i = 0; i < steps; i++)
        x = x > 1e-300 ? 0.5 * (x + a / x) : a;
    return x;
}

uchar8 add_saturating(uchar8 a, uchar8 b)
{
    uchar8 sum = a + b;
    return sum < a ? (uchar8)255 : sum;
}

long2 scale(long2 a, int2 by, ulong bound)
{
    long2 product = a * (long2)(by.x, by.y) >> 7;
    return (ulong)product.x < bound ? product : product - (long)bound;
}

half4 blend(half4 a, half4 b, half t)
{
    return t < 0.5h ? a + (b - a) * t : b - (b - a) * (1.0h - t);
}

kernel void digest(global const uint4 *words, global uint *table, uint count)
{
    uint id = __builtin_amdgcn_workitem_id_x(), a = 0x6a09e667, b = id, c = count;
    for (uint i = id; i < count; i += 64) {
        uint4 w = words[i];
#pragma unroll
        for (uint round = 0; round < 4; round++) {
            a += ((b & c) | (~b & w.x)) + 0x9e3779b9 * (round + 1);
            b ^= a << 7 | a >> 25;
            c += table[b >> 8 & 255] ^ (w.y >> 16);
            w = w.yzwx;
        }
        if ((a & 0xffff) == c)
            table[256 + id] = b;
    }
}

kernel void blur(global const float4 *in, global float4 *out, int width, int height, float sigma)
{
    int x = __builtin_amdgcn_workitem_id_x(), y = __builtin_amdgcn_workgroup_id_y();
    if (x >= width || y >= height)
        return;
    float4 sum = 0.0f;
    for (int i = x > 2 ? x - 2 : 0; i < width && i <= x + 2; i++)
        sum += in[y * width + i] * __builtin_amdgcn_exp2f((float)(i - x) * sigma);
    out[y * width + x] = sum > 1.0f ? 1.0f : sum;
}
