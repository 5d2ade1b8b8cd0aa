#include "csv/formats/formats.h"

kpca_status kpca_read_declaration(kpca_reader *reader, kpca_error *err)
{
    static kpca_status (*const formats[])(kpca_reader *, kpca_error *) = {
        kpca_read_arff, kpca_read_gslib, kpca_read_orange, kpca_read_libsvm};
    kpca_layout *layout = &reader->layout;
    kpca_status status = KPCA_OK;
    for (size_t k = 0; status == KPCA_OK && !layout->format && k < sizeof formats / sizeof *formats;
         k++) {
        status = formats[k](reader, err);
    }
    const kpca_dialect *dialect = &reader->dialect;
    for (size_t j = 0; j < layout->width; j++) {
        kpca_notation *notation = &layout->columns[j].notation;
        notation->decimal = (char)(dialect->decimal ? dialect->decimal : '.');
        notation->dates = dialect->dates ? dialect->dates : notation->dates;
    }
    return status;
}
