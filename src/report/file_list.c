#include "report/file_list.h"

#include <string.h>

const kpca_figure_format kpca_figure_formats[KPCA_FORMATS] = {
    [KPCA_PNG] = {"png", "\006bKGD", "IEND\xAE\x42\x60\x82"},
    [KPCA_SVG] = {"svg", "Produced by GNUPLOT", "</svg>"},
    [KPCA_PDF] = {"pdf", "\n%\xB5\xED\xAE\xFB\n", "%%EOF"},
};

static size_t position_of(const kpca_file_list *list, const char *name)
{
    size_t i = 0;
    while (i < list->count && strcmp(list->items[i].name, name) != 0) {
        i++;
    }
    return i;
}

void kpca_file_list_add(kpca_file_list *list, const char *name, uint32_t checksum)
{
    const size_t i = position_of(list, name);
    const size_t size = strlen(name) + 1;
    if (i < KPCA_MOST_FILES && size <= KPCA_NAME_SIZE) {
        memmove(list->items[i].name, name, size);
        list->items[i].checksum = checksum;
        list->count += i == list->count;
    }
}

const kpca_listed_file *kpca_file_list_find(const kpca_file_list *list, const char *name)
{
    const size_t i = position_of(list, name);
    return i < list->count ? &list->items[i] : NULL;
}

bool kpca_table_applies(const kpca_table_output *table, const void *run)
{
    if (!run) {
        return !table->applies && !table->rare;
    }
    return (!table->applies || table->applies(run)) &&
           (!table->find || table->find(run, table->name));
}

bool kpca_figure_applies(const kpca_figure_output *figure, const kpca_file_list *tables)
{
    return kpca_file_list_find(tables, figure->table) &&
           !(figure->unless && kpca_file_list_find(tables, figure->unless));
}

kpca_listed_file kpca_figure_file(const char *figure, const kpca_figure_format *format)
{
    kpca_listed_file file = {0};
    (void)snprintf(file.name, sizeof file.name, "%s.%s", figure, format->extension);
    return file;
}

void kpca_file_list_add_figures(kpca_file_list *list, const kpca_outputs *outputs,
                                const kpca_file_list *tables)
{
    for (const kpca_figure_output *figure = outputs->figures; figure->name; figure++) {
        for (size_t f = 0; f < KPCA_FORMATS && kpca_figure_applies(figure, tables); f++) {
            const kpca_listed_file file = kpca_figure_file(figure->name, &kpca_figure_formats[f]);
            kpca_file_list_add(list, file.name, 0);
        }
    }
}

void kpca_file_list_of_run(kpca_file_list *list, const kpca_outputs *outputs, const void *run)
{
    list->count = 0;
    for (const kpca_table_output *table = outputs->tables; table->name; table++) {
        if (kpca_table_applies(table, run)) {
            kpca_file_list_add(list, table->name, 0);
        }
    }
    kpca_file_list_add_figures(list, outputs, list);
    if (outputs->page) {
        kpca_file_list_add(list, KPCA_PAGE_NAME, 0);
    }
    kpca_file_list_add(list, KPCA_SUMMARY_NAME, 0);
}
