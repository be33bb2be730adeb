# Frees a replicate's work from the number of rows. A support sees only the mass that each group has
# in each cell, so rows that it cannot tell apart are counted together, once.

# The rows that there must be for each count that is kept. Adding a count takes as long as adding a
# row. Dealing a cell's counts takes as long as shuffling 64 rows, and two groups have two counts.
least_tallied <- c(added = 2, dealt = 32)

# A `design` and `cells` whose shuffles give those supports the same law as the ones given. A unit's
# rows in one cell become one weighted row. Independent rows of one group, stratum and cell become a
# unit with a `tally`, which src/engine/tallies.c deals. Those with weights are all unlike.
tally_rows <- function(design, cells, draws) {
  fits <- function(owners, how) length(design$unit) >= least_tallied[[how]] * owners * cells$count
  if (has_units(design) && fits(length(design$group), "added")) {
    counted <- count_by_cell(design$unit, design$weights, cells)
    design[c("unit", "weights")] <- counted[c("owner", "mass")]
  } else if (!has_units(design) && is.null(design$weights) && !is_enumeration(draws) &&
               fits(length(design$stratum_size) * design$groups, "dealt")) {
    strata <- length(design$stratum_size)
    counted <- count_by_cell(for_rows(design, unit_parts(design)), NULL, cells)
    stratum <- (counted$owner - 1L) %% strata + 1L
    counted <- lapply(counted, `[`, row_order(cbind(counted$cell, stratum)))
    design[c("unit", "group", "stratum_size", "weights", "tally")] <-
      list(seq_along(stratum), (counted$owner - 1L) %/% strata + 1L, tabulate(stratum),
           counted$mass, counted$mass)
  } else {
    counted <- cells
  }
  list(design = design, cells = replace(cells, "cell", counted["cell"]))
}

# Each `owner` and `cell` that share any rows, and the `mass` of those.
count_by_cell <- function(owner, weights, cells) {
  mass <- weights_by(cell_slots(cells, owner), weights, cells$count * max(owner))
  slot <- which(mass > 0) - 1L
  list(owner = slot %/% cells$count + 1L, cell = slot %% cells$count + 1L, mass = mass[slot + 1L])
}
