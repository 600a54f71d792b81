/* Each epoch, lane and IR pointer has its own copy of a space, where it needs one. */
#include "interp/memory.h"

#include "ir/memory.h"

void memory_reset(Memory *memory)
{
    if (!memory->first) {
        byte_map_clear(&memory->contents->of_epochs);
        byte_map_clear(&memory->contents->invariant);
    }
    byte_map_clear(&memory->stored);
    memory->transfers = memory->bytes_stored = memory->stores.count = 0;
    memory->epoch = memory->earlier_stores = memory->undefined_stores = 0;
    memory->has_undefined_address = false;
}

void memory_end_epoch(Memory *memory)
{
    memory->epoch++;
    memory->earlier_stores = memory->stores.count;
}

/* Where a lane's stores of this epoch are compared. */
static Address as_compared(const Memory *memory, const Transfer *transfer)
{
    return address_in_copy(transfer->address, (uint64_t)memory->epoch << 32 | transfer->lane);
}

/* Where they are seen by its loads. */
static Address as_forwarded(const Memory *memory, const Transfer *transfer)
{
    Address address = as_compared(memory, transfer);
    if (!memory->trusts_alias_analysis)
        return address;
    const Annotations *annotations = transfer->inst->annotations;
    return address_in_copy(address, text_hash(1, annotations ? annotations->pointer : (Text){0}));
}

/* Some bytes of the contents. */
typedef struct Source {
    ByteMap *map;
    Address address;
} Source;

static Source source_for(const Memory *memory, Address address, bool is_invariant)
{
    return is_invariant
               ? (Source){&memory->contents->invariant, address}
               : (Source){&memory->contents->of_epochs, address_in_copy(address, memory->epoch)};
}

Bytes memory_load(Memory *memory, const Transfer *load, Origin origin, InputKey key)
{
    bool is_invariant = has_memory_flag(load->inst, MEMORY_INVARIANT);
    Source own = source_for(memory, load->address, is_invariant);
    Bytes bytes = {0};
    memory->transfers++;
    if (!is_invariant && memory->stores.count > memory->earlier_stores)
        bytes = byte_map_read(&memory->stored, as_forwarded(memory, load), load->mask);
    if (bytes.present != load->mask)
        bytes = bytes_overlay(bytes, byte_map_read(own.map, own.address, load->mask));
    uint32_t missing = load->mask & ~bytes.present;
    if (!missing)
        return bytes;

    /* An invariant load and a plain one may read the same bytes. */
    Source other = source_for(memory, load->address, !is_invariant);
    Bytes fresh = byte_map_read(other.map, other.address, missing);
    if (fresh.present != missing && memory->first)
        memory->unmatched_load = *load;
    uint32_t word = inputs_word(memory->inputs, origin, key, load->lane);
    fresh = bytes_overlay(fresh, (Bytes){word & missing, 0, missing});
    byte_map_write(memory->arena, own.map, own.address, fresh);
    return bytes_overlay(bytes, fresh);
}

/* sum + added - taken, in each byte by itself. */
static Bytes add_bytes(Bytes sum, Bytes added, Bytes taken)
{
    Bytes result = {.present = added.present};
    for (uint32_t byte = 0xff; byte; byte <<= 8) {
        result.value |= ((sum.value & byte) + (added.value & byte) - (taken.value & byte)) & byte;
        result.undefined |= (sum.undefined | added.undefined) & byte ? byte : 0;
    }
    return result;
}

void memory_store(Memory *memory, const Transfer *store, Bytes bytes)
{
    Transfer logged = *store;
    logged.address = as_compared(memory, store);
    if (memory->trusts_alias_analysis) {
        /* What each pointer has stored is summed, so that their order does not show. */
        Address forwarded = as_forwarded(memory, store);
        Bytes replaced = byte_map_read(&memory->stored, forwarded, store->mask);
        byte_map_write(memory->arena, &memory->stored, forwarded, bytes);
        bytes =
            add_bytes(byte_map_read(&memory->stored, logged.address, store->mask), bytes, replaced);
    }
    byte_map_write(memory->arena, &memory->stored, logged.address, bytes);
    VECTOR_PUSH(memory->arena, memory->stores, logged);
    memory->transfers++;
    memory->bytes_stored += bit_length(store->mask) / 8;
}

Bytes memory_restore(const Memory *memory, const Transfer *load)
{
    Bytes junk = {inputs_junk(memory->inputs, load->lane), UINT32_MAX, UINT32_MAX};
    Address address = address_in_copy(load->address, load->lane);
    return bytes_overlay(byte_map_read(&memory->stored, address, load->mask),
                         bytes_within(junk, load->mask));
}

void memory_spill(Memory *memory, const Transfer *store, Bytes bytes)
{
    byte_map_write(memory->arena, &memory->stored, address_in_copy(store->address, store->lane),
                   bytes);
}
