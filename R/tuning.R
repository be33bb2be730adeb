# The tuning constants of a comparison, each with its reason. The limits that users meet are in the
# help pages, and the calibration vignette measures what these choices give.

max_groups <- 100L

# Regions, columns, and features that the rest lack are listed at this family-wise error rate.
listing_level <- 0.05

# ---- Row order ----

# The chance that independent rows are found dependent, however many series are examined. A declared
# time series is presumed dependent, so it needs far less evidence.
order_levels <- c(guessed = 0.005, declared = 0.25)

# Bounds on the work of that check: the values in one view of all the clouds, the rows in a view of
# one cloud, and the series whose memory is measured.
view_values <- 2^19
view_rows <- c(256, 2^14)
most_series <- 8L

# Fewer rows, or means of rows, than this cannot show a significant autocorrelation.
shortest_series <- 12L
fewest_means <- 40

# Weak but lasting dependence shows better in the sum of a few autocorrelations than in the first.
lasting_lags <- 4L

# The share of a sorted column's steps that must go one way, which allows for restarts; and the
# share that must be equal for it to count time, which allows for weekends and gaps.
step_shares <- c(one_way = 0.9, even = 0.6)

# Four blocks a side are the fewest whose splits can give a p-value below 0.05.
fewest_blocks <- 4

# The memory of a short series is underestimated, so only this share of the blocks is taken.
block_margin <- 0.8

# ---- Subjects and weights ----

# A subject with more rows has a less noisy density, which a test would take for a difference if one
# group had the larger subjects. Sizes whose imbalance is not significant at this level do no harm.
balanced_sizes_level <- 0.2

# Weights that differ between the groups at this level were not drawn from one law.
weights_level <- 1e-3

# The noise of a density grows with the mean square of its relative weights. A ratio below this
# between two groups does the test no harm.
weights_noise_ratio <- 1.1

# ---- Large data ----

# Quantiles, axes and medians are judged from this many evenly spaced rows, to about 2%.
judging_rows <- 4096

# Distances are taken between a little more than this many cells of nearby rows.
usual_cells <- 1024

# A null distribution is as well judged from this many bundles of units as from millions of units,
# provided that each group of a stratum has this many.
usual_bundles <- 2048
fewest_bundles <- 128

# Effects are estimated, and regions sought, among about this many rows a group. More would add
# time, and only differences of under 1% of the mass.
sampled_rows <- 2^14

# A sample of whole units first cuts a large group to this many times the rows of the smallest,
# which adds only an eighth to the variance of their difference, but keeps this many of its units.
lopsided_ratio <- 8
fewest_kept <- 128

# Products of pairs of columns are limited to this many values for the units, and this many
# multiplications for the rows.
product_budget <- c(values = 2^22, work = 2^28)

# Whitening more columns than this would take longer than the rest of the test.
most_whitened <- 256L

# With a given bandwidth, one permutation on a larger grid takes over a tenth of a second.
most_permuted_nodes <- 2^20

# ---- Whether ----

# A column whose kurtosis is over twice the normal's is replaced by its normal scores.
heavy_kurtosis <- 6

# Each statistic's weight in the overall test. Real groups differ most often in their means. The
# calibration vignette shows what each adds.
broad_weights <- c(mean = 2, rank_mean = 2, column_mean = 0.5, column_variance = 1,
                   column_correlation = 0.5, slice = 1, energy = 1, nearest = 1)
fine_weights <- c(column_wave = 2, neighbours = 2, cluster = 2, crowding_sum = 2, crowding_max = 2,
                  bottleneck = 2)

# Fine structure cannot show in a few rows, where looking for it only costs power. So its weights
# are multiplied by the square of the typical group's rows over the second of these, up to 1. Below
# the first, where that factor is under 0.04, it is left out.
fine_rows <- c(least = 40, full = 200)

# The rows in the neighbourhoods of each row. The first two give the statistics `nearest` and
# `neighbours`, the second also `cluster`, and the radii of all give `crowding`.
neighbourhood_spans <- c(4, 16, 8, 32, 64, 128)

# A cosine of this frequency, in standard units, has its troughs on the two modes of a split column.
wave_frequency <- 2

# The bandwidth of the diagrams in the test, as a multiple of Scott's. Wider ones fill small holes.
hole_bandwidth <- 0.7

# A grid for diagrams reaches at most this many standard deviations from the centre.
farthest_coordinate <- 4

# With more pairs of groups than this, they are tested only if the overall test rejects.
most_idle_pairs <- 45L

# ---- How ----

# The effect is estimated by this many folds. With few units it depends on how they fall, so they
# are drawn again, up to this many times, until this many units have been held out.
effect_folds <- 10L
most_divisions <- 4
steady_units <- 1000

# A group needs this many units for each mean or variance that is estimated jointly.
units_per_feature <- 5L

# A column is continuous if it has more than this many values, and none holds half of the rows.
fewest_continuous_values <- 10L

# Bandwidths of the test of shape, as multiples of Scott's, for one to three columns. Three columns
# cannot afford fine grids.
shape_scales <- list(2^-(0:2), 2^c(0.25, -0.5, -1.25), 2^c(0.25, -0.25))

# More rows than this in a group add time, and only differences of shape too small to see. The time
# also grows with the square of the groups, and with the cube of the columns.
most_for_shape <- c(rows = 2000, groups = 12, columns = 64)

# Shapes are whitened after winsorising at the radius that holds as much of a normal cloud as this
# many standard deviations do of one column.
winsorising_limit <- 3

# Whitening moves each group's rounding to a grid of its own. At this bandwidth, in rounding steps,
# the ripples of those grids are down to 0.1%.
rounding_blur <- 0.6

# The rows that judge a rotation, and the least bandwidth, in standard deviations, at which they do.
turning_rows <- 256
turning_bandwidth <- 0.25

# ---- Where ----

# A rule's bounds lie near the multiples of one over this quantile, and further out in the tails.
rule_quantiles <- 16

# The shares of the error rate that go to rules with one or two bounds on a column, multiplied over
# up to three columns, and to each of discs, small boxes and combinations. They sum to at most 1.
rule_priors <- c(one_bound = 0.35, two_bounds = 0.15, other = 1 / 16)

# Discs and small boxes are centred on this many of the rows, so a cluster of half a per cent of
# them has two or three.
ball_centres <- 512

# Each further bound must raise a rule's evidence by this factor, so that rules stay short however
# many the rows. A combination of columns counts as this many bounds.
bound_penalty <- 1.15
combination_bounds <- 6

# A search finds at most this many regions, each with at least this share of the first one's
# evidence. Rules of two columns are sought among the leading four, and for the leading ten groups.
most_regions <- 3L
least_region_share <- 0.1
most_searched <- c(columns = 4L, groups = 10L)

# The default RST fits take the first of these multiples of Scott's bandwidth at which every group's
# diagram has enough points, on a grid of at most this many nodes.
rst_scales <- 2^-(1:3)
most_fitted_nodes <- 2^16
