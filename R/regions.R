# Where groups differ: the neighbourhoods in which one has significantly more than the rest.
#
# A neighbourhood's contrast is judged against the largest one of each permutation, at any place and
# scale and in any view, so the chance of any false region is at most the level.

# Regions, and features that the rest lack, are listed at this family-wise error rate.
listing_level <- 0.05

# The rows of a neighbourhood that have at least this weight in it are its core.
core_weight <- 0.25

# Once a neighbourhood is significant, a cell of its core belongs to the region if its own contrast
# passes this, the threshold of a single test.
outline_score <- 2

# The rest's share is a difference of two sums. At this many digits, an empty one is exactly 0.
share_digits <- 12

# The largest z^2 of all the views, for the observed labels and each permutation.
largest_contrasts <- function(results) {
  do.call(pmax.int, lapply(unname(results), function(result) row_maxima(result$near$max)))
}

# The view in which some contrast is largest.
strongest_view <- function(results) {
  which.max(vapply(results, function(result) max(result$near$max[1L, ]), 0))
}

# Returns the `table`, and for each row of the pool the `region` of its own group that holds it.
# `peaks` has the `level` and the `row` of the significant peaks, at which a region is divided.
find_regions <- function(cloud, design, view, result, null, overall, peaks) {
  cells <- view$cells
  slot <- cell_slots(cells, row_groups(design))
  mass <- matrix(weights_by(slot, design$weights, cells$count * design$groups), cells$count)
  z <- group_scores(result$z)
  found <- unlist(lapply(order(design$level), function(g) {
    p <- contrast_p_values(z[, g], null, overall)
    if (any(z[, g] > 0 & p <= listing_level)) {
      own_peaks <- peaks$row[peaks$level == design$level[g]]
      group_regions(design, g, view, z[, g], p, mass[, g], own_peaks)
    }
  }), recursive = FALSE)
  owner <- function(part) {
    region <- array(NA_integer_, dim(mass))
    for (i in seq_along(found)) region[found[[i]][[part]], found[[i]]$group] <- i
    region[slot]
  }
  list(region = owner("cells"), table = region_table(found, owner("heart"), cloud, design))
}

# The regions of group `g`, the largest excess first. `z` and `p` are those of its contrasts, `mass`
# is its own in each cell, and `peaks` are rows.
group_regions <- function(design, g, view, z, p, mass, peaks) {
  cells <- view$cells
  row_excess <- group_excess(design, g)
  excess <- weights_by(cells$cell, row_excess, cells$count)
  variance <- weights_by(cells$cell, row_excess^2, cells$count)
  # An excess over this is a difference of shares, which with strata is taken within them.
  whole <- weights_by(row_groups(design), row_excess, design$groups)[g]
  outlined <- outline_regions(view$supports$near, z, p, excess)
  region <- divide_regions(outlined$region, cells$cell[peaks], cells)
  parts <- unname(split(which(region > 0L), region[region > 0L]))
  # A scrap whose excess is within its own noise has only its neighbours to thank.
  stands <- function(own) sum(excess[own]) > sqrt(sum(variance[own])) && sum(mass[own]) > 0
  regions <- lapply(Filter(stands, parts), function(own) {
    share <- sum(mass[own]) / sum(mass)
    list(group = g, cells = own, heart = region_heart(own, mass, cells), p = min(outlined$p[own]),
         excess = sum(excess[own]), share = share,
         share_rest = max(0, round(share - sum(excess[own]) / whole, share_digits)))
  })
  regions[order(-field_of(regions, "excess"))]
}

# `heart` is the region in whose heart each row lies, or NA.
region_table <- function(found, heart, cloud, design) {
  count <- ncol(cloud$points)
  rows <- which(!is.na(heart))
  at <- vapply(split_by_code(rows, heart[rows], length(found)), middle_of, numeric(count),
               points = cloud$points)
  list(level = design$level[field_of(found, "group")], at = t(matrix(at, count)),
       share = field_of(found, "share"), share_rest = field_of(found, "share_rest"),
       p.adjusted = field_of(found, "p"))
}

# The cells whose middle is a region's place: all of them, unless that lies outside, as in a ring.
region_heart <- function(own, mass, cells) {
  held <- own[mass[own] > 0]
  centres <- cells$centres[held, , drop = FALSE]
  middle <- column_means(centres, mass[held])
  if (nearest_row(cells$centres, middle) %in% own) held else held[nearest_row(centres, middle)]
}

# Returns each cell's `region`, or 0, and the p-value of the contrast that put it there. Cells touch
# at the finest scale that spans several.
outline_regions <- function(near, z, p, excess) {
  .Call(C_outline_regions, list(
    scales = near$blocks, z = z, p = p, excess = excess, touching = several_cells(near),
    level = listing_level, core_weight = core_weight, least_score = outline_score
  ))
}

# A region that holds several of its group's peaks is several populations, so each of its cells goes
# to the nearest peak.
divide_regions <- function(region, peaks, cells) {
  peaks <- unique(peaks[region[peaks] > 0L])
  for (held in split(peaks, region[peaks])) {
    own <- which(region == region[held[1L]])
    centres <- t(cells$centres[own, , drop = FALSE])
    squares_from <- function(peak) colSums((centres - cells$centres[peak, ])^2)
    squares <- vapply(held, squares_from, numeric(length(own)))
    region[own] <- held[max.col(-matrix(squares, length(own)), "first")]
  }
  region
}

# The nodes of a `scale` whose cores hold a `cell`.
nodes_holding <- function(scale, cell) {
  entries <- which(scale$cell == cell)
  entries <- entries[scale$weight[entries] >= core_weight]
  scale$nodes[findInterval(entries - 1L, cumsum(scale$size)) + 1L]
}

# A function of a row and a group: the least p-value, in any view, of the contrasts whose cores
# hold that row, whatever their sign.
local_test <- function(views, results, null, overall) {
  function(row, group) {
    z <- Map(function(view, result) {
      nodes <- lapply(view$supports$near$blocks, nodes_holding, view$cells$cell[row])
      group_scores(result$near$z)[unlist(nodes), group]
    }, views, results)
    contrast_p_values(max(0, abs(unlist(z))), null, overall)
  }
}
