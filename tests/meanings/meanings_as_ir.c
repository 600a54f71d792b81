/* Reads LLVM IR that defines functions named after operations, and prints it with calls of each on
 * edge constants. Each call is followed by a CHECK line for the value that the operation's meaning
 * gives, so that LLVM's constant folder can be held to it. */
#include "generator/random.h"
#include "isa/meaning.h"

#include <inttypes.h>
#include <stdio.h>

enum { CALLS_OF_EACH = 40 };

static const Target target = {.generation = GFX9, .features = 1 << FEATURE_WAVE32};

static unsigned bits_of(Type type)
{
    return type == TYPE_MASK || type == TYPE_SCC ? 1 : type_bits(&target, type);
}

static const char *ir_type(Type type)
{
    static const char *const names[TYPE_COUNT] = {
        [TYPE_B16] = "i16",          [TYPE_B32] = "i32",
        [TYPE_B64] = "i64",          [TYPE_F16] = "half",
        [TYPE_F32] = "float",        [TYPE_F64] = "double",
        [TYPE_PK_B16] = "<2 x i16>", [TYPE_PK_F16] = "<2 x half>",
        [TYPE_MASK] = "i1",          [TYPE_SCC] = "i1"};
    return names[type];
}

/* Signaling NaNs are left out, since LLVM may treat them as quiet. */
static uint64_t random_source(Random *random, Type type)
{
    uint64_t bits =
        chance(random, 30) ? random_bits(random) : (uint64_t)random_constant(random, type);
    unsigned width = bits_of(type);
    unsigned quiet_bit = width == 16 ? 9 : width == 32 ? 22 : 51;
    uint64_t infinity = low_mask(width - 1) & ~low_mask(quiet_bit + 1);
    if (type_is_float(type) && (bits & low_mask(width - 1)) > infinity)
        bits |= UINT64_C(1) << quiet_bit;
    return bits & low_mask(width);
}

/* `name` is an operation's, perhaps with ".clamp", or with ".flag" for its carry or SCC. */
static void print_call(Random *random, Text name, unsigned number)
{
    Text suffix = name;
    Op op = op_find(text_split(&suffix, '.'));
    const Signature *signature = &operations[op].signature;
    FpMode mode = {true, true, true, true, true, true};
    Computation computation = computation_plain(&target, mode, (Form){.op = (uint16_t)op});
    computation.clamp = text_is(suffix, "clamp");
    unsigned index = text_is(suffix, "flag");
    Type type = (Type)signature->dst[index];
    unsigned width = bits_of(type);

    printf("define i%u @call%u() {\n  %%r = call %s @%.*s(", width, number, ir_type(type),
           TEXT_ARGS(name));
    Bits sources[MAX_SOURCES] = {0};
    for (unsigned i = 0; i < signature->src_count; i++) {
        Type from = (Type)signature->src[i];
        sources[i].value = random_source(random, from);
        printf("%s%s bitcast (i%u %" PRIu64 " to %s)", i ? ", " : "", ir_type(from), bits_of(from),
               sources[i].value, ir_type(from));
    }
    if (type_is_float(type) && type != TYPE_PK_F16)
        printf(")\n  %%bits = call i%u @bits.%s(%s %%r)\n", width, ir_type(type), ir_type(type));
    else
        printf(")\n  %%bits = bitcast %s %%r to i%u\n", ir_type(type), width);

    Arena arena = {0};
    uint64_t value = term_evaluate_lane(meaning_expand(&computation, &arena), index, sources).value;
    arena_free(&arena);
    printf("  ret i%u %%bits\n}\n; CHECK-LABEL: @call%u(\n; CHECK-NEXT: ret i%u ", width, number,
           width);
    if (width == 1)
        puts(value ? "true" : "false");
    else
        printf("%" PRId64 "{{$}}\n", sign_extend(value, width));
}

int main(void)
{
    Random random = random_seeded(0);
    unsigned calls = 0;
    for (char line[512]; fgets(line, sizeof line, stdin);) {
        Text rest = text_of(line);
        bool defines = text_starts_with(text_split(&rest, '@'), TEXT("define "));
        Text name = text_split(&rest, '(');
        for (unsigned i = 0; defines && !text_starts_with(name, TEXT("bits.")) && i < CALLS_OF_EACH;
             i++)
            print_call(&random, name, calls++);
        fputs(line, stdout);
    }
    return calls == 0;
}
