# Fig. 3(a): the spectra of the uncentered and the centered kernel matrix.
# Arguments: see style.gpi.

figure = "fig3a"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2

do for [format in formats] {
    eval page(format, 4.2, 3.2)
    call scripts."spectrum_panel.gpi" "run" "linear"
}
