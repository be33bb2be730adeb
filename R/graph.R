# Diagrams of a density in more columns than a grid can have, on a neighbour graph of the points.

# Memory and time grow with the square of the number of nodes, so a larger cloud gives only a sample
# of its rows as nodes. The density at each node still sums over every row.
max_graph_nodes <- 4096L

# Nodes within this many bandwidths are joined, since two kernels that close have no dip between.
graph_radius <- 2

# When the nodes are a sample of the rows, chance gaps between them make false pairs, and more rows
# do not shorten those. In normal, lognormal, uniform and ring-shaped clouds their lifetimes reached
# 8 times one node's share of the kernel's height. A band allows this many shares on each side.
gap_shares <- 6

# Distances and fits square a density, so it must lie within this many powers of ten of 1.
max_density_decades <- 100

needs_graph <- function(cloud) dim(cloud$points)[2L] > max_grid_columns

# The counterpart of gridded_diagrams().
graph_diagrams <- function(clouds, bandwidth, spacing, limits, max_dimension, complex, call) {
  clouds <- lapply(clouds, function(cloud) pool_clouds(list(cloud)))
  plan <- plan_graph(clouds, bandwidth, spacing, limits, max_dimension, complex, call)
  planned_graph_diagrams(clouds, plan)
}

# Returns the `graph` and `filtration`, which C reads, and `about`, which the results keep.
plan_graph <- function(clouds, bandwidth, spacing, limits, max_dimension, complex, call) {
  first <- clouds[[1L]]
  filtration <- density_filtration(first, max_dimension, complex, call)
  filtration$max_dimension <- min(filtration$max_dimension, 1L)
  given <- c(spacing = !is.null(spacing), limits = !is.null(limits), complex = filtration$cubical)
  if (any(given)) {
    pd_abort("{.arg {names(which(given))}} {?is/are} for a grid, and {.arg x} has \\
              {ncol(first$points)} columns, too many for one.", call = call)
  }
  bandwidth <- if (is.null(bandwidth)) graph_bandwidth(clouds, call) else
    per_axis(bandwidth, first, "bandwidth", call)
  varies <- Reduce(`|`, lapply(clouds, varying_columns))
  log_height <- sum(stats::dnorm(0, sd = bandwidth, log = TRUE))
  log_unit <- if (abs(log_height) > max_density_decades * log(10)) log_height else 0
  list(
    graph = list(bandwidth = replace(bandwidth, !varies, Inf), radius = graph_radius,
                 most_nodes = max_graph_nodes, height = exp(log_height - log_unit)),
    filtration = filtration,
    about = list(bandwidth = stats::setNames(bandwidth, first$names), log_unit = log_unit)
  )
}

varying_columns <- function(cloud) cloud$ranges[1L, ] < cloud$ranges[2L, ]

planned_graph_diagrams <- function(clouds, plan) {
  Map(function(result, cloud) {
    pairs <- result$pairs
    where <- c(point_columns(cloud, pairs$birth_row, "birth_"),
               point_columns(cloud, pairs$death_row, "death_"))
    diagram <- new_pd_diagram(pairs$dimension, pairs$birth, pairs$death, pairs$essential, TRUE,
                              where)
    attr(diagram, "max_dimension") <- plan$filtration$max_dimension
    attr(diagram, "estimate") <- c(list(n = cloud$sizes, incomplete = cloud$incomplete),
                                   plan$about, list(size = result$nodes, outside = 0L))
    class(diagram) <- c("pd_graph_diagram", class(diagram))
    diagram
  }, .Call(C_graph_diagrams, clouds, plan$graph, plan$filtration), clouds)
}

point_columns <- function(cloud, rows, prefix) {
  points <- unname(cloud$points[rows, , drop = FALSE])
  stats::setNames(table_columns(points), paste0(prefix, axis_names(cloud)))
}

# The amount by which a band's half-width is raised when only some of the rows are nodes.
gap_allowance <- function(cloud, plan) {
  if (cloud$sizes > max_graph_nodes) gap_shares * plan$graph$height / max_graph_nodes else 0
}

# The engine's support on a pooled cloud. It gives diagrams only if it has a `filtration`.
graph_support <- function(cloud, plan, filtration = NULL) {
  size <- as.double(dim(cloud$points))
  list(kind = "graph", points = cloud$points, weights = cloud$weights, graph = plan$graph,
       filtration = filtration,
       seconds = 1e-10 * size[1L] * min(size[1L], max_graph_nodes) * (1 + size[2L] / 25))
}

# With many columns, the print leaves out most of the coordinates and abridges the bandwidths.
#' @export
print.pd_graph_diagram <- function(x, ...) {
  places <- grep("^(birth|death)_", names(x))
  hidden <- setdiff(places, utils::head(grep("^birth_", names(x)), 4L))
  if (is.null(attr(x, "estimate"))) {
    return(NextMethod())
  }
  brief <- x
  brief[hidden] <- NULL
  attr(brief, "estimate") <- NULL
  print.pd_diagram(brief, ...)
  write_paragraphs(c(
    if (length(hidden)) sprintf("Not shown: %s of places.", count_of(length(hidden), "column")),
    describe_graph(attr(x, "estimate"))
  ))
  invisible(x)
}

describe_graph <- function(about) {
  c(
    sprintf("Density of %s in %s, on a neighbour graph of %s; bandwidth %s.",
            count_of(about$n, "point"), count_of(length(about$bandwidth), "column"),
            count_of(about$size, "node"),
            paste(unique(short_numbers(range(about$bandwidth))), collapse = " to ")),
    describe_estimate(about)[-1L],
    if (about$log_unit != 0) {
      sprintf("The density is in multiples of the kernel's height, exp(%s).",
              short_numbers(about$log_unit, 6))
    }
  )
}
