#include "csv/formats/formats.h"

kpca_status kpca_read_declaration(kpca_reader *reader, kpca_error *err)
{
    kpca_layout *layout = &reader->layout;
    kpca_status status = kpca_read_arff(reader, err);
    if (!layout->format) {
        kpca_read_gslib(reader);
    }
    if (!layout->format) {
        kpca_read_orange(reader);
    }
    status = layout->format ? status : kpca_read_libsvm(reader, err);
    const kpca_dialect *dialect = &reader->dialect;
    for (size_t j = 0; j < layout->width; j++) {
        kpca_notation *notation = &layout->columns[j].notation;
        notation->decimal = (char)(dialect->decimal ? dialect->decimal : '.');
        notation->dates = dialect->dates ? dialect->dates : notation->dates;
    }
    return status;
}
