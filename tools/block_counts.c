/* QEMU plugin for mcu_cycles.py. Between two addresses it counts how often each
 * translated block runs, and how often it is left by a jump. If asked, it also
 * counts the misses of a flash cache, or reports each frame on its own. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Debian ships no qemu-plugin.h; these are the calls of plugin API version 1. */
size_t qemu_plugin_tb_n_insns(const void *tb);
uint64_t qemu_plugin_tb_vaddr(const void *tb);
void *qemu_plugin_tb_get_insn(const void *tb, size_t index);
uint64_t qemu_plugin_insn_vaddr(const void *insn);
size_t qemu_plugin_insn_size(const void *insn);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*)(uint64_t, void *));
void qemu_plugin_register_vcpu_tb_exec_cb(void *tb, void (*)(unsigned, void *), int flags, void *data);
void qemu_plugin_register_vcpu_mem_cb(void *insn, void (*)(unsigned, uint32_t, uint64_t, void *), int flags, int rw,
                                      void *data);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t, void *), void *data);
int qemu_plugin_version = 1;

struct block {
    uint64_t start, end, length, runs, jumps;
    struct block *next;
};

static struct block *blocks, *previous;
static uint64_t begin, end, frames;
static int counting, each_frame;
static FILE *out;

/* An RP2040's: 16 KiB in two ways of 8-byte lines. Its datasheet names no policy, so the older line goes. */
enum { LINE = 8, SETS = 1024, FLASH = 4 << 20, READS_AND_WRITES = 3 };
static uint64_t ways[SETS][2], fetch_misses, read_misses, first_misses;
static char seen[FLASH / LINE];
static int caching;

static int misses(uint64_t address) {
    if (!caching || !counting || address >= FLASH) return 0;
    uint64_t line = address / LINE, tag = line + 1, *set = ways[line % SETS];
    if (set[0] == tag) return 0;
    int missed = set[1] != tag;
    set[1] = set[0], set[0] = tag;
    first_misses += !seen[line], seen[line] = 1;
    return missed;
}

static void accessed(unsigned cpu, uint32_t info, uint64_t address, void *data) { read_misses += misses(address); }

/* Writes the counts since the last report, and then an empty line. */
static void report(void) {
    fprintf(out, "%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", frames, fetch_misses, read_misses, first_misses);
    for (struct block *b = blocks; b; b = b->next) {
        if (b->runs)
            fprintf(out, "%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", b->start, b->end, b->length,
                    b->runs, b->jumps);
        b->runs = b->jumps = 0;
    }
    fputc('\n', out);
    frames = fetch_misses = read_misses = first_misses = 0;
}

static void executed(unsigned cpu, void *data) {
    struct block *block = data;
    if (counting && previous->end != block->start) previous->jumps++;
    if (block->start == begin) counting = 1, frames++;
    if (block->start == end) {
        if (counting && each_frame) report();
        counting = 0;
    }
    block->runs += counting;
    previous = block;
    for (uint64_t at = block->start / LINE * LINE; caching && at < block->end; at += LINE) fetch_misses += misses(at);
}

static void translated(uint64_t id, void *tb) {
    size_t length = qemu_plugin_tb_n_insns(tb);
    void *last = qemu_plugin_tb_get_insn(tb, length - 1);
    uint64_t after = qemu_plugin_insn_vaddr(last) + qemu_plugin_insn_size(last);
    struct block *block = malloc(sizeof *block);
    *block = (struct block){qemu_plugin_tb_vaddr(tb), after, length, 0, 0, blocks};
    blocks = block;
    qemu_plugin_register_vcpu_tb_exec_cb(tb, executed, 0, block);
    for (size_t i = 0; caching && i < length; i++)
        qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(tb, i), accessed, 0, READS_AND_WRITES, NULL);
}

static void finished(uint64_t id, void *data) {
    if (!each_frame) report();
    fclose(out);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    begin = strtoull(getenv("COUNTS_BEGIN"), NULL, 10);
    end = strtoull(getenv("COUNTS_END"), NULL, 10);
    caching = *getenv("COUNTS_CACHE");
    each_frame = *getenv("COUNTS_EACH");
    out = fopen(getenv("COUNTS_FILE"), "w");
    qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
    qemu_plugin_register_atexit_cb(id, finished, NULL);
    return 0;
}
