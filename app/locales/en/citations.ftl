### What the check of citations found. No line may read as proof that a claim is true.

evidence-citations-quotation =
    { $count ->
        [one] 1 citation has its quotation in the source
       *[other] { $count } citations have their quotations in the source
    }
evidence-citations-figures =
    { $count ->
        [one] 1 citation has its figures and dates in a related passage
       *[other] { $count } citations have their figures and dates in related passages
    }
evidence-citations-numbers =
    { $count ->
        [one] 1 citation has its figures and dates in the source, but what they are about was not compared
       *[other] { $count } citations have their figures and dates in the source, but what they are about was not compared
    }
evidence-citations-dating =
    { $count ->
        [one] 1 citation agrees with its source’s date, or its lack of one
       *[other] { $count } citations agree with their sources’ dates, or their lack of one
    }
evidence-citations-derived =
    { $count ->
        [one] 1 citation has a figure that follows from cited ones
       *[other] { $count } citations have figures that follow from cited ones
    }
evidence-citations-wording =
    { $count ->
        [one] 1 citation has a passage in much the same words
       *[other] { $count } citations have passages in much the same words
    }
evidence-citations-judged =
    { $count ->
        [one] 1 citation has a passage that a second model found to support it
       *[other] { $count } citations have passages that a second model found to support them
    }
evidence-citations-confirmed =
    { $count ->
        [one] You confirmed 1 citation
       *[other] You confirmed { $count } citations
    }
evidence-citation-unverified = [{ $number }] is unverified: { $claim }
evidence-citation-unverified-in = [{ $number }] in { $path } is unverified: { $claim }
citation-gone = That citation is no longer in this conversation.
citation-still-marked = The citation is confirmed, but its mark could not be taken out of { $path }.
evidence-unmarked = The unverified citations in { $path } could not be marked in the file
evidence-unchecked = The citations in { $path } could not be checked
evidence-nothing-read = No source could be read for this answer

## Why a citation is unverified, or how its figure follows.

remark-unknown-source = No source has this number.
remark-only-listed = Only a search result’s snippet was seen, not the page.
remark-failed-source = The page could not be read.
remark-absent = { $figure } was not found in the source.
remark-other-unit = The source has the number of { $figure }, but with another unit.
remark-other-subject = In the source, { $figure } seems to be about something else.
remark-other-period = The source does not give { $figure } for this date.
remark-misquoted = The source does not have the words “{ $figure }”.
remark-opposite = The source seems to say the opposite.
remark-unnamed = The source never names what this claim is about.
remark-dated = The source has a date.
remark-no-passage = No passage was found that says this.
remark-rejected = A second model found that the passage does not support this.
remark-working = Computed: { $working }
