# Fig. 3: the spectra and the test errors of both variants.
# Arguments: see style.gpi.

figure = "fig3"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2

call scripts."both_panels.gpi" "run" ""
