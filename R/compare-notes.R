# The sentences of a comparison's print about the data and the design. Those that change how the
# verdict should be read stand beside it, and the rest come last.

# Losing this share of the rows can bias a comparison.
notable_loss <- 0.1

caution_sentences <- function(x, level) {
  paired <- x$design$subjects$paired
  weights <- unlist(x$scene$weights, use.names = FALSE)
  c(
    if (loss_is_notable(x)) loss_sentence(x),
    if (isTRUE(paired > 0L)) {
      sprintf("%s in more than one group, and %s taken as paired.",
              paste(count_of(paired, "subject"), if (paired == 1L) "occurs" else "occur"),
              if (paired == 1L) "was" else "were")
    },
    if (length(weights) && all(weights == round(weights)) && any(weights > 1)) {
      "The weights were not read as counts. If they are counts, repeat the rows instead."
    },
    if (isTRUE(x$design$shared_blocks)) {
      "Every `block` label spans the groups. To compare within each label, give it as `strata`."
    },
    if (isTRUE(x$design$small_pairs) && !is.na(x$p.value)) {
      "No pair of groups is large enough to differ at the 5% level by itself."
    }
  )
}

# Many rows were lost, or one group lost significantly more than another.
loss_is_notable <- function(x) {
  lost <- x$estimate$incomplete
  rows <- lost + x$estimate$n
  share <- sum(lost) / sum(rows)
  unequal <- sum((lost - share * rows)^2 / (rows * share * (1 - share)))
  (sum(lost, x$design$ungrouped) >= notable_loss * sum(rows, x$design$ungrouped)) ||
    isTRUE(unequal > stats::qchisq(1 - listing_level, length(lost) - 1))
}

loss_sentence <- function(x) {
  lost <- x$estimate$incomplete
  rows <- lost + x$estimate$n
  losses <- sprintf("%s of %s in %s", with_commas(lost), count_of(rows, "row"),
                    label_text(x$labels))[order(-lost / rows)[seq_len(sum(lost > 0L))]]
  ungrouped <- x$design$ungrouped
  if (isTRUE(ungrouped > 0L)) {
    losses <- c(losses, paste(count_of(ungrouped, "row"), "with no group"))
  }
  causes <- and_list(label_text(x$design$missing), most = 6L)
  if (length(losses)) {
    paste0("Left out for missing values", if (length(causes)) " in ", causes, ": ",
           and_list(losses, most = 6L), ".")
  }
}

method_sentence <- function(x) {
  if (is.na(x$p.value)) {
    return(NULL)
  }
  subjects <- x$design$subjects
  moved <- c(
    if (isTRUE(subjects$nested > 0L)) paste("moving", count_of(subjects$nested, "whole subject")),
    if (isTRUE(subjects$paired > 0L)) paste("swapping within", count_of(subjects$paired, "subject"))
  )
  paste0(
    if (length(moved)) "Test that the subjects are exchangeable between the groups" else
      "Test of one distribution",
    if (isTRUE(x$diagrams_only)) " by the diagrams alone", ": ",
    if (x$exact) paste("all", with_commas(nrow(x$null) + 1), "splits") else
      count_of(nrow(x$null), "permutation"),
    if (length(moved)) paste0(", ", and_list(moved)),
    if (isTRUE(x$design$strata > 1L)) paste(" in", with_commas(x$design$strata), "strata"),
    if (length(x$design$adjust)) paste(", within sets matched on",
                                       and_list(label_text(x$design$adjust), most = 6L)),
    if (isTRUE(x$estimate$given)) ", at the bandwidth given", "."
  )
}

data_sentences <- function(x) {
  c(
    if (is.null(x$reason)) describe_blocks(x$block, "permuted"),
    if (!loss_is_notable(x)) loss_sentence(x),
    if (isTRUE(x$design$subjects$unmatched > 0L) && !is.na(x$p.value)) {
      sprintf("With no counterpart in another group, %s did not count in the test.",
              count_of(x$design$subjects$unmatched, "subject"))
    },
    describe_cropping(x$estimate$cropped),
    if (isTRUE(x$estimate$given) && isTRUE(x$estimate$outside > 0)) {
      sprintf("Outside the limits: %s.", count_of(x$estimate$outside, "row"))
    },
    if (isTRUE(x$design$set_aside > 0L) && !is.na(x$p.value)) {
      sprintf("To match the sizes of the groups' %s, the test set %s aside at random.",
              if (length(x$design$subjects)) "subjects" else "blocks",
              count_of(x$design$set_aside, "row"))
    }
  )
}
