# Makes `reproduced_tables` with the installed package. Run from the package's root; a run that is
# stopped resumes from its checkpoint.
library(pdcompare)
checkpoint <- "build/reproduced-tables.rds"
dir.create("build", showWarnings = FALSE)
print(system.time(reproduced_tables <- simulate_table(seed = 2020, checkpoint = checkpoint)))
attr(reproduced_tables, "replicates") <- NULL
save(reproduced_tables, file = "data/reproduced_tables.rda", compress = "xz")
