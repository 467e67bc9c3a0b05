/* QEMU plugin for mcu_cycles.py. Between two addresses it counts how often each
 * translated block runs, and how often it is left by a jump. */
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
void qemu_plugin_register_atexit_cb(uint64_t id, void (*)(uint64_t, void *), void *data);
int qemu_plugin_version = 1;

struct block {
    uint64_t start, end, length, runs, jumps;
    struct block *next;
};

static struct block *blocks, *previous;
static uint64_t begin, end, frames;
static int counting;

static void executed(unsigned cpu, void *data) {
    struct block *block = data;
    if (counting && previous->end != block->start) previous->jumps++;
    if (block->start == begin) counting = 1, frames++;
    if (block->start == end) counting = 0;
    block->runs += counting;
    previous = block;
}

static void translated(uint64_t id, void *tb) {
    size_t length = qemu_plugin_tb_n_insns(tb);
    void *last = qemu_plugin_tb_get_insn(tb, length - 1);
    uint64_t after = qemu_plugin_insn_vaddr(last) + qemu_plugin_insn_size(last);
    struct block *block = malloc(sizeof *block);
    *block = (struct block){qemu_plugin_tb_vaddr(tb), after, length, 0, 0, blocks};
    blocks = block;
    qemu_plugin_register_vcpu_tb_exec_cb(tb, executed, 0, block);
}

static void report(uint64_t id, void *data) {
    FILE *out = fopen(getenv("COUNTS_FILE"), "w");
    fprintf(out, "%" PRIu64 "\n", frames);
    for (struct block *b = blocks; b; b = b->next)
        if (b->runs)
            fprintf(out, "%" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", b->start, b->end, b->length,
                    b->runs, b->jumps);
    fclose(out);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv) {
    begin = strtoull(getenv("COUNTS_BEGIN"), NULL, 10);
    end = strtoull(getenv("COUNTS_END"), NULL, 10);
    qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
    qemu_plugin_register_atexit_cb(id, report, NULL);
    return 0;
}
