# The whole pipeline on real data: do the first 500 earthquakes near Fiji lie in another pattern
# than the last 500, and do the shallow ones differ from the deep ones?
library(pdcompare)
heading <- function(text) cat("\n== ", text, " ==\n\n", sep = "")

places <- quakes[c("long", "lat")]
first <- places[1:500, ]
second <- places[501:1000, ]
shallow <- places[quakes$depth < 300, ]
deep <- places[quakes$depth >= 300, ]

heading("Two halves of one catalogue")
print(pd_compare(first, second, seed = 1))

heading("Shallow against deep earthquakes")
print(pd_compare(shallow, deep, seed = 1))

heading("The halves' diagrams, at a bandwidth of half a degree")
diagrams <- kde_diagram(list(first = first, second = second), bandwidth = 0.5)
print(diagrams$first, n = 3)
print(diagrams$second, n = 3)

heading("Their distances in H0")
print(c(bottleneck = pd_distance(diagrams$first, diagrams$second, "bottleneck"),
        wasserstein = pd_distance(diagrams$first, diagrams$second)))

heading("Their RST fits")
fits <- lapply(diagrams, rst_fit)
print(fits$first)
print(fits$second)
print(rst_wald(fits$first, fits$second))

heading("One row of the paper's table")
print(simulate_table(example = 2, n = 1000, seed = 1))
