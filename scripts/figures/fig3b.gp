# Fig. 3(b): the test error of both variants against the number of components.
# Arguments: see style.gpi.

figure = "fig3b"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2

do for [format in formats] {
    eval page(format, 4.2, 3.2)
    call scripts."test_error_panel.gpi" "run"
}
