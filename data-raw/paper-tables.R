# Makes `paper_tables` and `paper_sizes`. Run from the package's root.
# appendix.csv holds Tables A.1 to A.4 of Sarit Agami, "Comparison of Persistence Diagrams",
# arXiv:2003.01352 (2020), as printed.
paper_tables <- read.csv("data-raw/appendix.csv")
rst_errata <- c("2 20000", "2 25000", "2 30000", "4 100", "4 30000", "7 100")
paper_tables$erratum_radii <- paper_tables$example == 7
paper_tables$erratum_wasserstein <- paper_tables$example == 5
paper_tables$erratum_rst <- paste(paper_tables$example, paper_tables$n) %in% rst_errata
paper_sizes <- unique(paper_tables$n)

save(paper_tables, file = "data/paper_tables.rda", compress = "xz")
save(paper_sizes, file = "data/paper_sizes.rda", compress = "xz")
