# A data set's uncentered and centered spectrum.
# Arguments: see style.gpi.

figure = "spectrum"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2

do for [format in formats] {
    eval page(format, 5, 3.6)
    call scripts."spectrum_panel.gpi" "run" "log"
}
