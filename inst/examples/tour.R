# A tour on real data, the earthquakes near Fiji: first their diagrams, then a comparison of groups.
library(pdcompare)
heading <- function(text) cat("\n== ", text, " ==\n\n", sep = "")

quakes$zone <- ifelse(quakes$depth < 300, "shallow", "deep")
zones <- split(quakes[c("long", "lat")], quakes$zone)

heading("The persistence diagrams of deep and shallow earthquakes, at a bandwidth of half a degree")
diagrams <- kde_diagram(zones, bandwidth = 0.5)
print(diagrams$deep, n = 3)
print(diagrams$shallow, n = 3)

heading("The distances between their peaks")
print(c(bottleneck = pd_distance(diagrams$deep, diagrams$shallow, "bottleneck"),
        wasserstein = pd_distance(diagrams$deep, diagrams$shallow, "wasserstein")))

heading("The model for replicating statistical topology (RST), fitted to the shallow ones")
print(rst_fit(diagrams$shallow))

heading("One row of the paper's table")
print(simulate_table(example = 2, n = 1000, seed = 1))

heading("Do shallow and deep earthquakes differ, how, and where?")
print(pd_compare(cbind(long, lat) ~ zone, quakes, seed = 1))

heading("The same question for the odd and the even rows of the catalogue")
quakes$row <- c("odd rows", "even rows")
print(pd_compare(cbind(long, lat) ~ row, quakes, seed = 1))
