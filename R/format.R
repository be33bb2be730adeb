# Small pieces of text that the print methods share.

with_commas <- function(x) format(x, big.mark = ",", scientific = FALSE, trim = TRUE)

count_of <- function(count, noun) paste0(with_commas(count), " ", noun, ifelse(count == 1, "", "s"))

# Each number on its own terms, where format() would give a column one layout.
short_numbers <- function(x, digits = 3) {
  vapply(x, function(value) format(signif(value, digits), digits = digits), "", USE.NAMES = FALSE)
}

write_paragraphs <- function(paragraphs) {
  writeLines(strwrap(paragraphs, width = min(getOption("width"), 90)))
}

# Makes any text literal in R Markdown, where a bracket after a backslash would open a formula.
escape_markdown <- function(text) {
  text <- gsub("([\\\\`*_<>$|~^@#&])", "\\\\\\1", text)
  gsub("]", "&#93;", gsub("[", "&#91;", text, fixed = TRUE), fixed = TRUE)
}

# Enough digits to tell apart values that lie far from 0.
telling_format <- function(x, digits) {
  span <- finite_range(x)
  format(x, digits = min(15, digits + max(0, floor(log10(max(abs(span)) / diff(span))))))
}
