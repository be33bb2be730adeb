# Small helpers for numbers and lists.

# One element of each of a list of `records`, as a vector of this `type`.
field_of <- function(records, name, type = 0) vapply(records, `[[`, type, name)

# Keeps the dimensions, and copies only if it must.
as_doubles <- function(x) if (is.double(x)) x else `storage.mode<-`(x, "double")

clamp <- function(x, limits) pmin.int(pmax.int(x, limits[1]), limits[2])

# The range of the finite values, widened if it would be empty or a single point.
finite_range <- function(values) {
  values <- values[is.finite(values)]
  span <- if (length(values)) range(values) else c(0, 1)
  if (span[1] < span[2]) span else span + c(-0.5, 0.5) * max(abs(span), span == 0)
}
