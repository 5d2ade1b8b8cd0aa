#include "report/summary.h"

enum {
    SCHEMA_VERSION = 1
};

kpca_status kpca_summary_print(json_t *tree, kpca_text *json, kpca_error *err)
{
    if (tree) {
        kpca_json_print(tree, json);
    }
    return tree && !json->failed ? KPCA_OK : kpca_out_of_memory(err);
}

kpca_json kpca_summary_start(bool *failed, const char *command)
{
    const kpca_json root = kpca_json_root(failed);
    kpca_json_count(root, "schema_version", SCHEMA_VERSION);
    kpca_json_string(root, "program", KPCA_PROGRAM_NAME);
    kpca_json_string(root, "version", KPCA_VERSION);
    kpca_json_string(root, "command", command);
    return root;
}

void kpca_summary_solver_settings(kpca_json settings, const kpca_solver_options *options)
{
    kpca_json_string(settings, "solver", kpca_solver_name(options->solver));
    kpca_json_nonzero(settings, "rank", (double)options->rank);
    kpca_json_number(settings, "memory", options->memory);
    kpca_json_count(settings, "seed", options->seed);
}

static void add_notes(kpca_json list, const kpca_notes *notes, kpca_severity severity)
{
    for (size_t i = 0; notes && i < notes->count; i++) {
        if (notes->items[i].severity == severity) {
            const kpca_json note = kpca_json_object(list, NULL);
            kpca_json_string(note, "code", notes->items[i].code);
            kpca_json_bytes(note, "message", notes->items[i].message);
        }
    }
}

json_t *kpca_summary_finish(kpca_json root, const kpca_notes *notes)
{
    add_notes(kpca_json_array(root, "warnings"), notes, KPCA_WARNING);
    add_notes(kpca_json_array(root, "notes"), notes, KPCA_NOTE);
    if (*root.failed) {
        json_decref(root.value);
        return NULL;
    }
    return root.value;
}
