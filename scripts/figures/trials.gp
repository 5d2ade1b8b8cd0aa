# Fig. 3 over the trials: medians, with bands from 5% to 95%.
# Arguments: see style.gpi.

figure = "trials"
call ARG0[1:strlen(ARG0) - strlen(figure.".gp")]."style.gpi" ARG1 ARG2

heading = sprintf("Medians of %.0f trials, with bands from 5%% to 95%%", mark("trials"))
call scripts."both_panels.gpi" "bands" heading
